// Clamp is Min(Max(x, lower), upper), so a lower bound above the upper one gives the upper.
#include "impl/ops/support.h"

namespace ulpgate {

void run_clamp(const clamp_call& call) {
  core& state = core::current(call.from);
  const auto bytes = static_cast<std::int64_t>(call.count * size_of(call.type));
  const auto tensor_of = [](const operand* bound) {
    return bound != nullptr && bound->scalar == nullptr ? &bound->tensor : nullptr;
  };

  // The one-sided forms never touch their buffer, but the device's library still takes one.
  const bool one_sided = call.lower == nullptr || call.upper == nullptr;
  const bool checks_buffer = one_sided && works_in_memory(state);
  const local_view buffer =
      one_sided ? scratch_or_stack(state, call.from, call.scratch, checks_buffer ? 1 : 0) : local_view{};
  const local_view checked = checks_buffer ? buffer : local_view{};
  issue_sequence(
      state, call.from,
      {writes("dst", &call.result, bytes), unused_scratch(checked), reads("src", &call.source, bytes).disjoint(),
       reads("min", tensor_of(call.lower), bytes).disjoint(), reads("max", tensor_of(call.upper), bytes).disjoint()},
      [&] {
        const void* values = call.source.data;
        for (const auto& [function, bound] : {std::pair{api::Max, call.lower}, std::pair{api::Min, call.upper}}) {
          if (bound == nullptr) continue;
          const lane_source limit =
              bound->scalar != nullptr ? lane_source{bound->scalar, true} : lane_source{bound->tensor.data};
          state.run(state.select({function, call.type, call.type}), call.result.data, {{{values}, limit}}, call.count);
          values = call.result.data;
        }
      });
  finish_sequence(state);
}

}  // namespace ulpgate
