// Merges per-lane means and sums of squared deviations. The two generations differ in where they scale and in the
// order of the sum, and on the older one that order depends on the size of the temporary buffer.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "impl/ops/support.h"
#include "impl/vector/reductions.h"

namespace ulpgate {
namespace {

constexpr std::size_t row = repeat_bytes / sizeof(float);

class finalizer {
 public:
  finalizer(const core& state, const welford_tensors& tensors, const welford_finalize_settings& settings,
            std::uint32_t scratch_bytes)
      : state_(state),
        tensors_(tensors),
        settings_(settings),
        chunk_(row * ((scratch_bytes / 4 - 2 * row) / (2 * row))),
        plain_(tensors.extra == nullptr && (settings.tail_count == 0 || settings.tail_length == 0)),
        terms_(plain_ && !works_in_memory(state) ? settings.head_length : settings.length) {
    if (tensors.extra == nullptr) return;
    counts_.resize(terms_.size());
    const RoundMode mode = works_in_memory(state) ? RoundMode::CAST_RINT : RoundMode::CAST_ROUND;
    cast_lanes(state, dtype::f32, dtype::i32, mode, counts_.data(), tensors.extra->data, counts_.size());
  }

  float mean() {
    const float factor = plain_ ? settings_.length_reciprocal : settings_.total_reciprocal;
    std::copy_n(reinterpret_cast<const float*>(tensors_.input_mean.data), terms_.size(), terms_.begin());
    if (!plain_) weigh_by_count();
    if (!works_in_memory(state_)) {
      weigh_head();
      return folded_sum(factor);
    }
    scale(factor, terms_.size());
    weigh_head();
    return chunked_sum();
  }

  float variance(float mean) {
    float_lanes(state_, api::Sub, terms_.data(), tensors_.input_mean.data, scalar(mean), terms_.size());
    float_lanes(state_, api::Mul, terms_.data(), terms_.data(), {terms_.data()}, terms_.size());
    weigh_by_count();
    weigh_head();
    add(terms_.data(), reinterpret_cast<const float*>(tensors_.input_variance.data), terms_.size());
    if (!works_in_memory(state_)) return folded_sum(settings_.variance_factor);
    scale(settings_.total_reciprocal, terms_.size());
    return chunked_sum();
  }

 private:
  void scale(float factor, std::size_t count) {
    float_lanes(state_, api::Mul, terms_.data(), terms_.data(), scalar(factor), count);
  }
  void add(float* sum, const float* more, std::size_t count) const {
    float_lanes(state_, api::Add, sum, sum, {more}, count);
  }

  void weigh_by_count() {
    if (tensors_.extra != nullptr)
      return float_lanes(state_, api::Mul, terms_.data(), terms_.data(), {counts_.data()}, terms_.size());
    scale(static_cast<float>(plain_ ? settings_.rows : settings_.tail_count), terms_.size());
  }

  void weigh_head() {
    if (plain_ || tensors_.extra != nullptr) return;
    scale(static_cast<float>(settings_.head_count) / static_cast<float>(settings_.tail_count), settings_.head_length);
  }

  float tree(std::span<const float> values) const {
    float lanes[row] = {};
    std::ranges::copy(values, lanes);
    reduce_trees(state_, state_.select({api::ReduceSum, dtype::f32, dtype::f32}), lanes, 1, row);
    return lanes[0];
  }

  // 2002 and 2201: each chunk's rows are added lane by lane, and trees join the lanes and then the chunks.
  float chunked_sum() {
    std::vector<float> partials;
    for (std::size_t start = 0; start < terms_.size(); start += chunk_) {
      const std::size_t size = std::min(chunk_, terms_.size() - start);
      for (std::size_t at = row; at < size; at += row)
        add(&terms_[start], &terms_[start + at], std::min(row, size - at));
      partials.push_back(tree({&terms_[start], std::min(row, size)}));
      if (partials.size() == row) partials = {tree(partials)};
    }
    float sum = tree(partials);
    const float zero = 0;
    add(&sum, &zero, 1);
    return sum;
  }

  // 3510 and 5102: scaled by a power of two against overflow, folded to a power of two, then summed by halves.
  float folded_sum(float factor) {
    const std::size_t count = terms_.size();
    if (count == 0) return 0;
    const std::size_t power = std::bit_floor(count);
    const auto guard = static_cast<float>(power < settings_.length ? 2 * power : power);
    scale(1 / guard, count);

    float sum = 0;
    if (count < row) {
      sum = tree(terms_);
    } else {
      std::vector<float> excess(divide_up(static_cast<std::int64_t>(count - power), row) * row);
      std::copy(terms_.begin() + static_cast<std::ptrdiff_t>(power), terms_.end(), excess.begin());
      add(terms_.data(), excess.data(), excess.size());
      std::size_t partials = power / row;
      reduce_trees(state_, state_.select({api::ReduceSum, dtype::f32, dtype::f32}), terms_.data(),
                   static_cast<std::int64_t>(partials), row);
      for (; partials > row; partials /= 2) add(terms_.data(), &terms_[partials / 2], partials / 2);
      sum = tree({terms_.data(), partials});
    }
    const float restore = factor * guard;
    float_lanes(state_, api::Mul, &sum, &sum, scalar(restore), 1);
    return sum;
  }

  const core& state_;
  const welford_tensors& tensors_;
  const welford_finalize_settings& settings_;
  const std::size_t chunk_;
  const bool plain_;
  std::vector<float> terms_;
  std::vector<float> counts_;
};

// The vendor also holds rRec to 1 / (rnLength * abLength). That rejects the documented value when there is a tail.
void check_settings(const core& state, const caller& from, const welford_finalize_settings& settings) {
  if (settings.length == 0 || settings.length % 8 != 0)
    fault(from, "abLength must be a positive multiple of 8, not {}", settings.length);
  if (std::uint64_t{settings.head_length} + settings.tail_length != settings.length) {
    fault(from, "headCountLength ({}) and tailCountLength ({}) must add up to abLength ({})", settings.head_length,
          settings.tail_length, settings.length);
  }
  if (!works_in_memory(state)) return;
  if (settings.tail_count == 0 && settings.tail_length != 0) fault(from, "tailCountLength must be 0 when tailCount is");
  if (!(std::abs(settings.length_reciprocal - 1 / static_cast<float>(settings.length)) < 1e-4F)) {
    fault(from, "abRec must be 1 / abLength, not {}", settings.length_reciprocal);
  }
}

}  // namespace

void run_welford_finalize(const caller& from, const welford_tensors& tensors,
                          const welford_finalize_settings& settings) {
  core& state = core::current(from);
  check_settings(state, from, settings);
  const bool in_registers = !works_in_memory(state);
  const std::int64_t input_bytes = std::int64_t{4} * settings.length;
  const std::int64_t output_bytes = in_registers ? 4 : block_bytes;
  const std::uint32_t least_scratch =
      in_registers ? 4 * (settings.length + std::bit_floor(settings.length) / 64) : 1024;
  const local_view scratch = scratch_or_stack(state, from, tensors.scratch, least_scratch);
  issue_sequence(state, from,
                 {writes("outputMean", &tensors.output_mean, output_bytes),
                  writes("outputVariance", &tensors.output_variance, output_bytes).disjoint(), scratch_access(scratch),
                  reads("inputMean", &tensors.input_mean, input_bytes).disjoint(),
                  reads("inputVariance", &tensors.input_variance, input_bytes).disjoint(),
                  reads("counts", tensors.extra, input_bytes).disjoint()},
                 [&] {
                   finalizer merge(state, tensors, settings, scratch.bytes);
                   const float means[8] = {merge.mean()};
                   const float variances[8] = {merge.variance(means[0])};
                   std::memcpy(tensors.output_mean.data, means, output_bytes);
                   std::memcpy(tensors.output_variance.data, variances, output_bytes);
                   fill_with_poison(scratch.data, std::min<std::int64_t>(scratch.bytes, input_bytes));
                 });
  finish_sequence(state);
}

}  // namespace ulpgate
