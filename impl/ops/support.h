// What the high-level functions share: checks on whole tensors, and float arithmetic on lanes.
#pragma once

#include <initializer_list>

#include "impl/ops/high_level.h"
#include "impl/vector/addressing.h"

namespace ulpgate {

struct used_tensor {
  const char* role;
  const local_view* tensor;  // Null if the call has none.
  std::int64_t bytes;
};

// Each tensor holds its bytes, and nothing that is written overlaps anything else, even in part.
inline void check_tensors(const core& state, const caller& from, std::initializer_list<used_tensor> written,
                          std::initializer_list<used_tensor> read) {
  for (const auto& list : {written, read}) {
    for (const used_tensor& entry : list) {
      if (entry.tensor == nullptr) continue;
      check_tensor(state, from, entry.role, *entry.tensor, entry.bytes);
      for (const used_tensor& target : written) {
        if (&target == &entry) break;
        if (target.tensor != nullptr && overlap(target.tensor->data, target.bytes, entry.tensor->data, entry.bytes)) {
          fault(from, "{} and {} must not overlap", target.role, entry.role);
        }
      }
    }
  }
}

inline local_view scratch_or_stack(core& state, const caller& from, const local_view* given,
                                   std::uint32_t least_bytes) {
  const local_view scratch = given != nullptr ? *given : state.memory.stack(from);
  if (scratch.bytes < least_bytes) {
    fault(from, "the temporary buffer is too small: it holds {} bytes and {} are needed", scratch.bytes, least_bytes);
  }
  return scratch;
}

inline bool works_in_memory(const core& state) { return state.arch.library == workplace::memory; }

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
