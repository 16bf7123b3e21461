// d = x - m;  m' = (d * nRec) + m;  M' = (d * (x - m')) + M.  Unfused, and the same on every architecture.
#include <algorithm>
#include <cstring>

#include "impl/ops/support.h"

namespace ulpgate {
namespace {

void update(const core& state, const welford_tensors& tensors, const welford_update_settings& settings) {
  const auto sample_size = static_cast<std::int64_t>(size_of(settings.sample_type));
  const std::int64_t length = settings.length;
  const std::int64_t computed = settings.computed_length;
  constexpr std::int64_t piece = 1024;
  alignas(64) float widened[piece];
  alignas(64) float delta[piece];
  alignas(64) float term[piece];
  for (std::int64_t done = 0; done < computed; done += piece) {
    const std::int64_t count = std::min(piece, computed - done);
    void* x = tensors.extra->data + done * sample_size;
    const std::byte* mean = tensors.input_mean.data + 4 * done;
    std::byte* new_mean = tensors.output_mean.data + 4 * done;
    if (settings.sample_type != dtype::f32) {
      cast_lanes(state, dtype::f32, settings.sample_type, RoundMode::CAST_NONE, widened, x, count);
      x = widened;
    }
    float_lanes(state, api::Sub, delta, x, {mean}, count);
    float_lanes(state, api::Mul, term, delta, scalar(settings.count_reciprocal), count);
    float_lanes(state, api::Add, new_mean, term, {mean}, count);
    float_lanes(state, api::Sub, term, x, {new_mean}, count);
    float_lanes(state, api::Mul, term, delta, {term}, count);
    float_lanes(state, api::Add, tensors.output_variance.data + 4 * done, term,
                {tensors.input_variance.data + 4 * done}, count);
    if (works_in_memory(state) && settings.reuse_source) std::memcpy(x, delta, 4 * count);
  }
  if (settings.copy_rest) {
    const std::size_t rest = 4 * (length - computed);
    std::memmove(tensors.output_mean.data + 4 * computed, tensors.input_mean.data + 4 * computed, rest);
    std::memmove(tensors.output_variance.data + 4 * computed, tensors.input_variance.data + 4 * computed, rest);
  }
}

}  // namespace

void run_welford_update(const caller& from, const welford_tensors& tensors, const welford_update_settings& settings) {
  core& state = core::current(from);
  const auto sample_size = static_cast<std::uint32_t>(size_of(settings.sample_type));
  const std::int64_t length = settings.length;
  const std::int64_t computed = settings.computed_length;
  if (settings.rows != 1) fault(from, "rnLength must be 1, not {}", settings.rows);
  if (length * sample_size % block_bytes != 0)
    fault(from, "abLength must be aligned to {} bytes, but is {} elements", block_bytes, length);
  if (computed == 0 || computed > length)
    fault(from, "abComputeLength must be from 1 to abLength ({}), not {}", length, computed);

  const bool uses_scratch = works_in_memory(state);
  const local_view scratch =
      uses_scratch
          ? scratch_or_stack(state, from, tensors.scratch,
                             welford_update_scratch(workplace::memory, 1, sample_size, settings.reuse_source).smallest)
          : local_view{};
  // The page forbids it, but the vendor's own operators update their state in place. That goes wrong only where a float
  // source is reused, since the old mean is then read again after the new one is written.
  const bool changes_source = uses_scratch && settings.reuse_source && settings.sample_type == dtype::f32;
  // The tensors hold all lanes, but the idle ones are touched only to copy them.
  const row_layout state_lanes{4 * (settings.copy_rest ? length : computed), 0, 1};
  const row_layout samples{computed * sample_size, 0, 1};
  issue_sequence(
      state, from,
      {writes("outputMean", &tensors.output_mean, {state_lanes, 4 * length}),
       writes("outputVariance", &tensors.output_variance, {state_lanes, 4 * length}).disjoint(),
       scratch_access(scratch),
       reads("inputMean", &tensors.input_mean, {state_lanes, 4 * length})
           .disjoint(changes_source ? nullptr : &tensors.output_mean),
       reads("inputVariance", &tensors.input_variance, {state_lanes, 4 * length}).disjoint(&tensors.output_variance),
       reads("inputX", tensors.extra, {samples, length * sample_size}).disjoint(),
       writes("inputX", changes_source ? tensors.extra : nullptr, 4 * computed)},
      [&] {
        update(state, tensors, settings);
        if (uses_scratch) fill_with_poison(scratch.data, std::min<std::int64_t>(scratch.bytes, 4 * computed));
      });
  finish_sequence(state);
}

}  // namespace ulpgate
