// Checks a call of a high-level function of one input, and follows its recipe.
#include <algorithm>
#include <cstring>

#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

void run_in_pieces(const core& state, const math_call& call, const math_recipe& recipe) {
  const dtype type = call.options.type;
  const std::size_t size = size_of(type);
  const bool widens = type == dtype::f16 && recipe.half_in_float;
  for (std::int64_t done = 0; done < call.count; done += lane_values::capacity) {
    const std::int64_t count = std::min(lane_values::capacity, call.count - done);
    const lane_values x(state, type, call.source.data + done * size, count);
    const lane_values y =
        widens ? recipe.sequence(x.cast(dtype::f32)).cast(type, recipe.narrowing) : recipe.sequence(x);
    if (recipe.left_in_source != nullptr && works_in_memory(state))
      std::memcpy(call.source.data + done * size, recipe.left_in_source(x).data(), count * size);
    std::memcpy(call.result.data + done * size, y.data(), count * size);
  }
}

}  // namespace

void run_math(const math_call& call) {
  core& state = core::current(call.from);
  const math_recipe recipe = call.function(state.arch, call.options);
  const dtype type = call.options.type;
  const auto size = static_cast<std::uint32_t>(size_of(type));
  const std::int64_t bytes = call.count * size;
  const bool works_in_place = !(recipe.rereads_source && works_in_memory(state));
  const bool changes_source = recipe.left_in_source != nullptr && works_in_memory(state);
  const bool uses_buffer = recipe.temporaries != 0 && works_in_memory(state);
  const local_view buffer =
      uses_buffer ? scratch_or_stack(state, call.from, call.scratch, recipe.temporaries * recipe.least_piece * size)
                  : local_view{};
  issue_sequence(state, call.from,
                 {reads("sharedTmpBuffer", call.scratch, 0), writes("dstTensor", &call.result, bytes),
                  recipe.writes_buffer ? scratch_access(buffer) : unused_scratch(buffer),
                  reads("srcTensor", &call.source, bytes).disjoint(works_in_place ? &call.result : nullptr),
                  writes("srcTensor", changes_source ? &call.source : nullptr, bytes)},
                 [&] {
                   if (is_integer(type)) return recipe.of_integers(state, call);
                   if (recipe.rounding) {
                     instruction step =
                         state.select({.function = api::Cast, .type = type, .source = type, .mode = *recipe.rounding});
                     step.saturate = false;  // Truncate passes infinities and NaNs in either mode.
                     return state.run(step, call.result.data, {{{call.source.data}}}, call.count);
                   }
                   run_in_pieces(state, call, recipe);
                   if (uses_buffer && recipe.writes_buffer)
                     fill_with_poison(buffer.data, std::min<std::int64_t>(buffer.bytes, call.count * 4));
                   finish_sequence(state);
                 });
}

}  // namespace ulpgate
