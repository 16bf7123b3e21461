#include "validation/score/batch_scorer.h"

#include <algorithm>
#include <cmath>

#include "reference/shortcuts/lattice.h"
#include "validation/score/enclosures.h"

namespace ulpgate {
namespace {

constexpr std::size_t batch_length = reference::batch_length;

const void* offset_by(const void* values, dtype type, std::size_t lanes) {
  return static_cast<const std::byte*>(values) + lanes * size_of(type);
}

std::optional<reference::interval<double>> interval_at(const reference::ball_array& balls, std::size_t lane) {
  if (balls.value == nullptr) return {};
  const double value = balls.value[lane];
  const double radius = balls.radius != nullptr ? balls.radius[lane] : 0;
  if (radius == 0 || std::isnan(value)) return value;
  const double margin = radius * (1 + 0x1p-50) + std::abs(value) * 0x1p-52;
  if (!std::isfinite(margin)) return {};
  return reference::interval<double>(value - margin, value + margin);
}

// As binade_of, with the format known.
template <class Word, int ExponentBits>
void raise_binade_maxima(const void* inputs, const float* errors, std::size_t count, float* maxima) {
#pragma GCC unroll 8
  for (std::size_t lane = 0; lane < count; ++lane) {
    const unsigned top = static_cast<const Word*>(inputs)[lane] >> (8 * sizeof(Word) - 1 - ExponentBits);
    const unsigned binade = ExponentBits == 8 ? top : (top >> ExponentBits << 8) | (top & ((1U << ExponentBits) - 1));
    if (errors[lane] > maxima[binade]) [[unlikely]]
      maxima[binade] = errors[lane];
  }
}

// Many results can have errors that double cannot tell apart, and multiprecision is too slow for them all.
precise_error finer_bound(const scoring_task& task, std::span<const std::uint64_t> inputs, std::uint64_t result,
                          const result_score& rough) {
  if (const auto finer = score_anchored(task, inputs, result)) return finer->error.most;
  double quanta[most_inputs];
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const auto [high, low] = decode(task.inputs[at], inputs[at]);
    quanta[at] = std::min(reference::quantum_of(high), reference::quantum_of(low));
  }
  return attainable_error(task, quanta, std::abs(rough.exact) * 1.01, rough.error.most);
}

float as_float(double error) { return static_cast<float>(std::min(error, 3e38)); }

}  // namespace

bool may_be_worst(const precise_error& most, const precise_error& least, const std::optional<element>& worst) {
  return !least.exceeds(most) && (!worst || most.exceeds(worst->error.value()));
}

batch_scorer::batch_scorer(const scoring_task& task, unit_of unit)
    : task_(task),
      unit_(unit),
      reference_(*task.reference, task.sines()),
      decoded_(2 * batch_length * (task.inputs.size() + 1)),
      input_balls_(task.inputs.size()),
      errors_(most_errors),
      lane_inputs_(task.inputs.size()) {
  if (unit == unit_of::scale) scale_.emplace(*task.scale, task.sines());
}

std::span<const std::uint64_t> batch_scorer::inputs_at(const chunk_slice& part, std::size_t lane) {
  for (std::size_t at = 0; at < lane_inputs_.size(); ++at) {
    lane_inputs_[at] = bits_at(task_.inputs[at], part.values.inputs[at], part.offset + lane);
  }
  return lane_inputs_;
}

const void* batch_scorer::results_of(const chunk_slice& part) const {
  return offset_by(part.values.results, task_.rules.result, part.offset);
}

std::uint64_t batch_scorer::result_at(const chunk_slice& part, std::size_t lane) const {
  return bits_at(task_.rules.result, part.values.results, part.offset + lane);
}

void batch_scorer::count_outcome(const chunk_slice& part, std::size_t lane, outcome kind, std::uint64_t times,
                                 measurement& total) {
  if (kind == outcome::right) return;
  total.counts[kind] += times;
  const std::uint64_t index = part.first() + lane;
  std::optional<element>& first = total.first[kind];
  if (first && first->index < index) return;
  const auto inputs = inputs_at(part, lane);
  first = element{index, {inputs.begin(), inputs.end()}, result_at(part, lane), kind};
}

error_bounds batch_scorer::score(const chunk_slice& lanes, measurement& total, const batch_observer& observer) {
  error_bounds bounds;
  for (std::size_t done = 0; done < lanes.count; done += batch_length)
    bounds.include(score_batch(lanes.part(done, std::min(batch_length, lanes.count - done)), total, observer));
  return bounds;
}

error_bounds batch_scorer::score_batch(const chunk_slice& part, measurement& total, const batch_observer& observer) {
  const auto decode_slot = [&](std::size_t slot, dtype type, const void* values) {
    double* value = &decoded_[2 * batch_length * slot];
    return decode_array(type, offset_by(values, type, part.offset), part.count, value, value + batch_length);
  };
  for (std::size_t at = 0; at < input_balls_.size(); ++at)
    input_balls_[at] = decode_slot(at, task_.inputs[at], part.values.inputs[at]);
  const reference::ball_array results = decode_slot(input_balls_.size(), task_.rules.result, part.values.results);
  exact_ = reference_(input_balls_, part.count);
  const reference::ball_array unit = scale_ ? (*scale_)(input_balls_, part.count) : exact_;

  // Lanes beyond the count hold stale values, which are harmless: their errors are overwritten.
  const double slack =
      errors_from_balls(task_.rules.result, results.value, exact_, unit, padded(part.count), errors_.data());
  std::fill(&errors_[part.count], &errors_[padded(part.count)], no_error);
  for (std::size_t lane = 0; results.radius != nullptr && lane < part.count; ++lane) {
    if (results.radius[lane] != 0) errors_[lane] = std::nanf("");
  }
  const auto holds_small = [&](dtype type, const double* values) {
    const auto is_small = [limit = format_of(type).smallest_normal()](double value) { return std::abs(value) < limit; };
    return !is_integer(type) && std::any_of(values, values + part.count, is_small);
  };
  bool may_be_excused = task_.rules.domain || (task_.rules.flush && holds_small(task_.rules.result, results.value));
  for (std::size_t at = 0; task_.rules.flush && at < input_balls_.size(); ++at)
    may_be_excused = may_be_excused || holds_small(task_.inputs[at], input_balls_[at].value);
  const error_bounds bounds = tally(part,
                                    {.summary = summarise_errors(errors_.data(), padded(part.count)),
                                     .slack = slack,
                                     .may_be_excused = may_be_excused},
                                    total);

  if (observer) {
    double patched[batch_length];
    if (!judged_.empty()) std::copy_n(exact_.value, part.count, patched);
    for (const auto& [lane, found] : judged_) {
      patched[lane] = found.exact;
      if (found.kind == outcome::special_mismatch || found.kind == outcome::undecided) errors_[lane] = HUGE_VALF;
    }
    observer({.task = task_,
              .values = part.values,
              .first = part.first(),
              .count = part.count,
              .inputs = input_balls_,
              .results = results.value,
              .exact = judged_.empty() ? exact_.value : patched,
              .errors = errors_.data(),
              .slack = slack,
              .judged = judged_});
  }
  return bounds;
}

error_bounds batch_scorer::tally_given(const chunk_slice& part, const rough_errors& given, measurement& total) {
  exact_ = {};
  return tally(part, given, total);
}

error_bounds batch_scorer::tally(const chunk_slice& part, const rough_errors& given, measurement& total) {
  error_summary summary = given.summary;
  const double slack = given.slack;
  slack_ = slack;
  judged_.clear();
  const std::size_t count = padded(part.count);
  const auto tie_window = static_cast<float>(slack + float_error_slack);
  const auto count_above = [&](float edge) {
    return summary.most <= edge   ? 0
           : summary.least > edge ? summary.with_error
                                  : count_errors_above(errors_.data(), count, edge);
  };
  error_bounds bounds;
  std::size_t misrounded = count_above(0.5F + tie_window);
  if (!std::isfinite(summary.most) || count_above(0.5F - tie_window) != misrounded ||
      (given.may_be_excused && misrounded != 0)) {
    bounds = refer_to_judge(part, tie_window, given.may_be_excused, total);
    if (!judged_.empty()) summary = summarise_errors(errors_.data(), count);
    misrounded = count_above(0.5F);
  }
  if (summary.with_error != 0) {
    add_summary(part, summary, total);
    bounds.include({summary.most * (1 - float_error_slack) - slack, summary.most * (1 + float_error_slack) + slack});
  }
  if (misrounded != 0) {
    const auto first = std::ranges::find_if(errors_, [](float error) { return error > 0.5F; });
    count_outcome(part, first - errors_.begin(), outcome::misrounded, misrounded, total);
  }
  for (const auto& [lane, found] : judged_) errors_[lane] = as_float(found.error.rough_most());
  return bounds;
}

// Takes the lanes that the vector pass could not decide out of the error array.
error_bounds batch_scorer::refer_to_judge(const chunk_slice& part, float tie_window, bool may_be_excused,
                                          measurement& total) {
  const auto has_excuse = [&](std::size_t lane) {
    const auto inputs = inputs_at(part, lane);
    if (task_.rules.domain && is_out_of_domain(task_.rules, decode(task_.inputs[0], inputs[0]).high)) return true;
    bool small = (result_at(part, lane) & ~top_bit(task_.rules.result)) == 0;
    for (std::size_t at = 0; at < inputs.size(); ++at) small = small || is_subnormal(task_.inputs[at], inputs[at]);
    return small && task_.rules.flush;
  };
  const auto next_from = [&](std::size_t lane) {
    return find_error_between(errors_.data(), lane, part.count, 0.5F - tie_window,
                              may_be_excused ? HUGE_VALF : 0.5F + tie_window);
  };
  error_bounds bounds;
  for (std::size_t lane = next_from(0); lane < part.count; lane = next_from(lane + 1)) {
    if (errors_[lane] > 0.5F + tie_window && errors_[lane] < HUGE_VALF && !has_excuse(lane)) continue;
    const auto hint = interval_at(exact_, lane);
    const auto inputs = inputs_at(part, lane);
    const result_score found = score_result(task_, unit_, inputs, result_at(part, lane), hint ? &*hint : nullptr);
    if (found.has_error)
      total.add_error((found.error.rough_least() + found.error.rough_most()) / 2,
                      binade_of(task_.inputs[0], inputs[0]));
    bounds.include(found.error);
    count_outcome(part, lane, found.kind, 1, total);
    judged_.emplace_back(lane, found);
    errors_[lane] = no_error;
  }
  return bounds;
}

void batch_scorer::add_summary(const chunk_slice& part, const error_summary& summary, measurement& total) {
  total.error_sum += summary.sum;
  const int last_bin = bin_of(summary.most);
  std::size_t left = summary.with_error;
  for (int bin = bin_of(summary.least); bin < last_bin; ++bin) {
    const std::size_t above = count_errors_above(errors_.data(), padded(part.count), static_cast<float>(bin_edge(bin)));
    total.histogram[bin] += left - above;
    left = above;
  }
  total.histogram[last_bin] += left;

  const dtype type = task_.inputs[0];
  float* maxima = total.binade_maxima.data();
  if (part.binade >= 0) {
    maxima[part.binade] = std::max(maxima[part.binade], summary.most);
    return;
  }
  const void* inputs = offset_by(part.values.inputs[0], type, part.offset);
  if (type == dtype::f32) raise_binade_maxima<std::uint32_t, 8>(inputs, errors_.data(), part.count, maxima);
  if (type == dtype::bf16) raise_binade_maxima<std::uint16_t, 8>(inputs, errors_.data(), part.count, maxima);
  if (type == dtype::f16) raise_binade_maxima<std::uint16_t, 5>(inputs, errors_.data(), part.count, maxima);
}

void batch_scorer::find_worst(const chunk& values, const precise_error& least, std::optional<element>& worst) {
  const auto may_win = [&](const precise_error& most) { return may_be_worst(most, least, worst); };
  measurement unused;
  for (std::size_t offset = 0; offset < values.count; offset += batch_length) {
    // Naming a binade saves the work of finding each lane's, for maxima that are not used.
    const chunk_slice part{values, offset, std::min(batch_length, values.count - offset), 0};
    const precise_error most = score_batch(part, unused, {}).most;
    for (std::size_t lane = 0; lane < part.count && may_win(most); ++lane) {
      const double error = errors_[lane] < 3e38F ? errors_[lane] : HUGE_VAL;
      if (error < 0 || !may_win({{error * (1 + float_error_slack) + slack_}})) continue;
      const auto inputs = inputs_at(part, lane);
      const result_score rough = score_result(task_, unit_, inputs, result_at(part, lane));
      if (!may_win(rough.error.most)) continue;
      if (unit_ == unit_of::result && !may_win(finer_bound(task_, inputs, result_at(part, lane), rough))) continue;
      element scored = score_precisely(task_, unit_, inputs, result_at(part, lane));
      scored.index = values.first + offset + lane;
      keep_worse(worst, scored);
    }
  }
}

}  // namespace ulpgate
