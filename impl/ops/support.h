// What the high-level functions share: their buffers, their place among the other calls, and float arithmetic on lanes.
#pragma once

#include <initializer_list>

#include "impl/ops/high_level.h"
#include "impl/vector/addressing.h"

namespace ulpgate {

inline local_view scratch_or_stack(core& state, const caller& from, const local_view* given,
                                   std::uint32_t least_bytes) {
  const local_view scratch = given != nullptr ? *given : state.memory.stack(from);
  if (scratch.bytes < least_bytes) {
    fault(from, "the temporary buffer is too small: it holds {} bytes and {} are needed", scratch.bytes, least_bytes);
  }
  return scratch;
}

inline bool works_in_memory(const core& state) { return state.arch.library == workplace::memory; }

// A function's many steps count as one call over all its tensors. Their ends vary, so a barrier is assumed on each
// side.
template <class Body>
void issue_sequence(core& state, const caller& from, std::initializer_list<access> accesses, Body body) {
  order_pipes(state, from, pipe_id::vector, pipe_id::vector);
  issue(state, from, pipe_id::vector, accesses, body);
  order_pipes(state, from, pipe_id::vector, pipe_id::vector);
}

// An empty one is left out.
inline access scratch_access(const local_view& scratch) {
  return overwrites("sharedTmpBuffer", scratch.bytes != 0 ? &scratch : nullptr, scratch.bytes).disjoint();
}

// The library takes a buffer that must overlap no result, and does not touch it.
inline access unused_scratch(const local_view& scratch) {
  static const range_list nothing;
  return reads("sharedTmpBuffer", scratch.bytes != 0 ? &scratch : nullptr, {nothing, scratch.bytes}).disjoint();
}

inline void finish_sequence(core& state) {
  if (shares_mask_register(state)) leave_mask(state, mask_left::reset);
}

inline void cast_lanes(const core& state, dtype to, dtype from, RoundMode mode, void* result, const void* source,
                       std::size_t count) {
  state.run(state.select({.function = api::Cast, .type = to, .source = from, .mode = mode}), result, {{{source}}},
            count);
}

// `b` is a tensor's lanes or, as scalar(x), one value.
inline void float_lanes(const core& state, api function, void* result, const void* a, lane_source b,
                        std::size_t count) {
  state.run(state.select({function, dtype::f32, dtype::f32}), result, {{{a}, b}}, count);
}

inline lane_source scalar(const float& value) { return {&value, true}; }

}  // namespace ulpgate
