// The results of a formula with reductions, each in the first tier whose error bound is narrow enough.
#pragma once

#include "reference/tensors/stages.h"

namespace ulpgate::reference {

// What the results are to be compared with.
struct result_grid {
  int precision;
  int max_exponent;
  bool is_whole = false;  // Its last place is 1 everywhere.
};

struct settled_values {
  // Each rounds to the grid as the real value does, and is within 2^-8 of its last place. Beyond the grid's range, only
  // the first holds.
  std::vector<double> values;
  std::optional<std::uint64_t> undecided;  // The first for which no precision shows that. Later values have no bound.
};

settled_values settle(const staged_call& call, const result_grid& grid);

}  // namespace ulpgate::reference
