// Which lanes a call touches, by its arguments and the mask register.
#pragma once

#include <algorithm>
#include <cstdint>

#include "impl/core/issue.h"

namespace ulpgate {

inline int lanes_per_repeat(const call_kind& kind) {
  return static_cast<int>(repeat_bytes / std::max(size_of(kind.type), size_of(kind.source)));
}

// Applies the architecture's rules for the mask register, and leaves it as an element-wise call would.
// `rules_of` tells apart functions that run one instruction: Compares from Compare, and the reductions of groups, which
// all go by ReduceDataBlock, from those of whole tensors.
lane_plan plan_lanes_as(core& state, const vector_call& call, api rules_of);
inline lane_plan plan_lanes(core& state, const vector_call& call) {
  return plan_lanes_as(state, call, call.kind.function);
}
// The same for Select and the reductions of groups.
lane_plan plan_grouped_lanes(core& state, const vector_call& call, api rules_of);

inline bool has_counter_mode(mask_style style) {
  return style == mask_style::shared_register || style == mask_style::bits_write;
}

// These libraries build each call from masked instructions, so that it leaves the mask of its last one.
inline bool shares_mask_register(const core& state) { return state.arch.masks == mask_style::shared_register; }
void write_mask(core& state, const lane_mask& bits);  // The mode stays.
void leave_mask(core& state, mask_left effect, std::int64_t count = 0, int lanes = 1);

}  // namespace ulpgate
