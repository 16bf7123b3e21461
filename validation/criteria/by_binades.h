// Judges a cell that was not measured for a limit, as far as its stored maxima can.
#pragma once

#include "validation/criteria/limit.h"
#include "validation/files/results.h"

namespace ulpgate {

bool has_ranges_for_mismatches(const limit& allowed);

// It is rejected only if its worst result is, and admitted only if the bounds on each binade's errors are.
decision decide_by_binades(const cell& one, const limit& allowed);

}  // namespace ulpgate
