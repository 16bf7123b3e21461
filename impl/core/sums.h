#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/lanes/instruction.h"

namespace ulpgate {

// The hardware sum: adjacent pairs, then pairs of those, each rounded. Replaces each of `groups` runs of `width`
// lanes, a power of two, by its sum; the sums end up adjacent at the start.
inline void sum_trees(const instruction& pair_add, void* lanes, std::int64_t groups, std::int64_t width) {
  for (width /= 2; width >= 1; width /= 2) run_lanes(pair_add, lanes, {{{lanes}}}, groups * width);
}

}  // namespace ulpgate
