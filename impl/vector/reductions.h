// What the reductions of groups and of whole tensors share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "impl/vector/addressing.h"

namespace ulpgate {

// The hardware reduction: adjacent pairs, then pairs of those, each rounded. Replaces each of `groups` runs of `width`
// lanes, a power of two, by its result; these end up adjacent at the start.
inline void reduce_trees(const core& state, const instruction& join, void* lanes, std::int64_t groups,
                         std::int64_t width) {
  for (width /= 2; width >= 1; width /= 2) state.run(join, lanes, {{{lanes}}}, groups * width);
}

// What a masked lane counts as: +0 in a sum, and otherwise the value that cannot win.
std::uint64_t neutral_bits(const call_kind& kind);
void fill_neutral(const call_kind& kind, std::byte* lanes, std::int64_t count);

strided_lanes reduced_lanes(const vector_call& call, const lane_plan& plan);
// The source's repeats, one after another.
std::vector<std::byte> gather_repeats(const vector_call& call, const strided_lanes& source);

struct lane_position {
  std::int64_t repeat = 0;
  int lane = 0;
};
struct extreme_search {
  const std::byte* extreme;
  dtype type;
  std::int64_t first_repeat;
  std::int64_t repeats;
  bool zeros_are_equal = false;
};
// The first active lane that holds the extreme, or else the first active lane. Any NaN equals another.
lane_position find_extreme(const extreme_search& search, const lane_plan& plan, const std::vector<std::byte>& lanes);

}  // namespace ulpgate
