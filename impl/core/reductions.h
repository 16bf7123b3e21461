#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/core/core.h"

namespace ulpgate {

// The hardware reduction: adjacent pairs, then pairs of those, each rounded. Replaces each of `groups` runs of `width`
// lanes, a power of two, by its result; these end up adjacent at the start.
inline void reduce_trees(const core& state, const instruction& join, void* lanes, std::int64_t groups,
                         std::int64_t width) {
  for (width /= 2; width >= 1; width /= 2) state.run(join, lanes, {{{lanes}}}, groups * width);
}

}  // namespace ulpgate
