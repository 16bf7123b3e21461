// How results of a type are classified, for every command alike.
#pragma once

#include <span>

#include "validation/score/rules.h"

namespace ulpgate {

// What a chip, a variant or the user says about the results. None of it is guessed from them.
struct declared_behaviour {
  bool flush = false;
  bool saturate = false;
  std::optional<std::array<double, 2>> domain;
};

// An integer that is computed from integers wraps, unless saturation is declared. One that comes from a float
// saturates.
scoring_rules rules_for(std::span<const dtype> inputs, dtype result, const declared_behaviour& declared);

}  // namespace ulpgate
