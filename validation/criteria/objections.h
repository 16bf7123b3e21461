// How a measured cell breaks a limit.
#pragma once

#include "validation/criteria/criterion.h"

namespace ulpgate {

// One for each cause.
std::vector<objection> objections_to(const cell& one, const limit& allowed);

// Empty if the standard holds. `part` is the measurement of the results that it has judged.
std::optional<objection> objection_by(const standard_verdict& judged, const cell& one, const measurement& part);

}  // namespace ulpgate
