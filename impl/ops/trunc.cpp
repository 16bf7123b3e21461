#include <algorithm>

#include "impl/ops/support.h"

namespace ulpgate {
namespace {

// Half is widened first and narrowed afterwards. Through int32, large values saturate and NaN becomes 0.
void trunc_as_float(const core& state, dtype type, std::byte* result, const std::byte* source, std::int64_t count) {
  constexpr std::int64_t piece = 1024;
  alignas(64) float wide[piece];
  const bool narrow = type != dtype::f32;
  for (std::int64_t done = 0; done < count; done += piece) {
    const std::int64_t lanes = std::min(piece, count - done);
    const void* from = source + done * size_of(type);
    void* to = result + done * size_of(type);
    if (narrow) cast_lanes(state, dtype::f32, type, RoundMode::CAST_NONE, wide, from, lanes);
    const void* floats_in = narrow ? wide : from;
    void* floats_out = narrow ? wide : to;
    if (state.arch.trunc == trunc_method::through_int32) {
      alignas(64) std::int32_t integers[piece];
      cast_lanes(state, dtype::i32, dtype::f32, RoundMode::CAST_TRUNC, integers, floats_in, lanes);
      cast_lanes(state, dtype::f32, dtype::i32, RoundMode::CAST_NONE, floats_out, integers, lanes);
    } else {
      cast_lanes(state, dtype::f32, dtype::f32, RoundMode::CAST_TRUNC, floats_out, floats_in, lanes);
    }
    if (narrow) cast_lanes(state, type, dtype::f32, RoundMode::CAST_NONE, to, wide, lanes);
  }
}

}  // namespace

void run_trunc(const caller& from, dtype type, const local_view& result, const local_view& source,
               const local_view* scratch, std::int64_t count) {
  core& state = core::current(from);
  const auto bytes = static_cast<std::int64_t>(count * size_of(type));
  const local_view* separate_source = source.data == result.data ? nullptr : &source;
  check_tensor(state, from, "srcTensor", source, bytes);

  if (state.arch.trunc == trunc_method::in_place) {
    check_tensors(state, from, {{"dstTensor", &result, bytes}}, {{"srcTensor", separate_source, bytes}});
    if (scratch != nullptr) check_tensor(state, from, "sharedTmpBuffer", *scratch, 0);
    instruction step =
        state.select({.function = api::Cast, .type = type, .source = type, .mode = RoundMode::CAST_TRUNC});
    step.saturate = false;  // Truncate passes infinities and NaNs in either mode.
    return run_lanes(step, result.data, {{{source.data}}}, count);
  }

  const local_view buffer = scratch_or_stack(state, from, scratch, 128);
  check_tensors(state, from, {{"dstTensor", &result, bytes}, {"sharedTmpBuffer", &buffer, buffer.bytes}},
                {{"srcTensor", separate_source, bytes}});
  trunc_as_float(state, type, result.data, source.data, count);
  if (type != dtype::f32 || state.arch.trunc == trunc_method::through_int32) {
    fill_with_poison(buffer.data, std::min<std::int64_t>(buffer.bytes, count * 4));
  }
  finish_sequence(state);
}

}  // namespace ulpgate
