#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/lanes/instruction.h"

namespace ulpgate {

// The hardware reduction: adjacent pairs, then pairs of those, each rounded. Replaces each of `groups` runs of `width`
// lanes, a power of two, by its result; these end up adjacent at the start.
inline void reduce_trees(const instruction& join, void* lanes, std::int64_t groups, std::int64_t width) {
  for (width /= 2; width >= 1; width /= 2) run_lanes(join, lanes, {{{lanes}}}, groups * width);
}

}  // namespace ulpgate
