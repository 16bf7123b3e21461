// Finds the sizes at which a tiling function changes its mind.
#pragma once

#include "validation/operator/experiment/planner.h"

namespace ulpgate {

// The plans along one axis, with all else held.
using plan_line = std::function<planned_call(std::uint64_t extent)>;

// The extents that are searched are `first` plus multiples of `step`. An even step keeps their alignment, on which a
// key often depends too.
struct extent_series {
  std::uint64_t first;
  std::uint64_t step;
  std::uint64_t last;
};

// Both return the extents on either side of each edge.
// Where the key changes, and where the host code starts or stops refusing.
std::set<std::uint64_t> key_edges(const plan_line& line, const extent_series& extents);
// The first and last changes of the block count, and of each word of the tiling data.
std::set<std::uint64_t> tile_edges(const plan_line& line, const extent_series& extents);

}  // namespace ulpgate
