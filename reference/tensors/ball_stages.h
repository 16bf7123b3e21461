// The fast tier of a formula with reductions: whole tensors of doubles, each with an error bound.
#pragma once

#include "reference/tensors/stages.h"

namespace ulpgate::reference {

// As a ball_array.
struct ball_tensor {
  std::vector<double> values;
  std::vector<double> radii;
};

ball_tensor evaluate_in_balls(const staged_call& call);

}  // namespace ulpgate::reference
