#include "validation/score/chunk_scorer.h"

#include <algorithm>
#include <cmath>

#include "validation/score/gather.h"

namespace ulpgate {
namespace {

constexpr std::size_t block_length = reference::array_block;
// Of consecutive 32-bit inputs. Over 2^-11 of a binade, a cubic follows the built-in functions to 2^-47.
constexpr std::size_t run_length = 4096;

std::size_t padded(std::size_t count) { return (count + error_group - 1) / error_group * error_group; }

const void* offset_by(const void* values, dtype type, std::size_t lanes) {
  return static_cast<const std::byte*>(values) + lanes * size_of(type);
}

std::optional<reference::interval<double>> interval_at(const reference::ball_array& balls, std::size_t lane) {
  if (balls.value == nullptr) return {};
  const double value = balls.value[lane];
  const double radius = balls.radius != nullptr ? balls.radius[lane] : 0;
  if (radius == 0 || std::isnan(value)) return value;
  const double reach = radius * (1 + 0x1p-50) + std::abs(value) * 0x1p-52;
  if (!std::isfinite(reach)) return {};
  return reference::interval<double>(value - reach, value + reach);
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

float as_float(double error) { return static_cast<float>(std::min(error, 3e38)); }

}  // namespace

chunk_scorer::chunk_scorer(const scoring_task& task, unit_of unit)
    : task_(task),
      unit_(unit),
      reference_(*task.reference),
      decoded_(2 * block_length * (task.inputs.size() + 1)),
      input_balls_(task.inputs.size()),
      errors_(run_length),
      lane_inputs_(task.inputs.size()) {
  if (unit == unit_of::scale) scale_.emplace(*task.scale);
}

std::span<const std::uint64_t> chunk_scorer::inputs_at(const block& part, std::size_t lane) {
  for (std::size_t at = 0; at < lane_inputs_.size(); ++at) {
    lane_inputs_[at] = bits_at(task_.inputs[at], part.values.inputs[at], part.offset + lane);
  }
  return lane_inputs_;
}

std::uint64_t chunk_scorer::result_at(const block& part, std::size_t lane) const {
  return bits_at(task_.rules.result, part.values.results, part.offset + lane);
}

void chunk_scorer::note(const block& part, std::size_t lane, outcome kind, std::uint64_t times, measurement& total) {
  if (kind == outcome::right) return;
  total.counts[kind] += times;
  const std::uint64_t index = part.values.first + part.offset + lane;
  std::optional<element>& first = total.first[kind];
  if (first && first->index < index) return;
  const auto inputs = inputs_at(part, lane);
  first = element{index, {inputs.begin(), inputs.end()}, result_at(part, lane), kind};
}

error_bounds chunk_scorer::score(const chunk& values, measurement& total, const block_observer& observer) {
  const dtype type = task_.inputs[0];
  const bool has_runs = values.consecutive && size_of(type) >= 2 && !observer && unit_ == unit_of::result;
  // A run stays within one binade.
  const std::size_t length = !has_runs             ? block_length
                             : type == dtype::f16  ? 1024
                             : type == dtype::bf16 ? 128
                                                   : run_length;
  error_bounds bounds;
  for (std::size_t offset = 0; offset < values.count; offset += length) {
    const block run{values, offset, std::min(length, values.count - offset),
                    has_runs ? binade_of(type, values.first + offset) : -1};
    std::optional<error_bounds> found = has_runs ? score_constant_run(run, total) : std::nullopt;
    if (!found && has_runs && size_of(type) == 4) found = score_smooth_run(run, total);
    if (found) bounds.include(*found);
    for (std::size_t done = 0; !found && done < run.count; done += block_length) {
      bounds.include(
          score_block({values, offset + done, std::min(block_length, run.count - done), run.binade}, total, observer));
    }
  }
  return bounds;
}

// Whole ranges overflow, underflow or are NaN, and one look at the reference over the range decides them.
std::optional<error_bounds> chunk_scorer::score_constant_run(const block& run, measurement& total) {
  const dtype type = task_.rules.result;
  const void* results = offset_by(run.values.results, type, run.offset);
  if (std::memcmp(results, offset_by(results, type, 1), (run.count - 1) * size_of(type)) != 0) return {};
  const std::uint64_t first = run.values.first + run.offset;
  const std::optional<settled> found = settle_range(task_, first, first + run.count - 1, result_at(run, 0));
  if (!found) return {};
  note(run, 0, found->kind, run.count, total);
  if (!found->has_error) return error_bounds{};
  total.add_error(found->least_error, run.binade, run.count);
  return error_bounds{found->least_error, found->most_error};
}

std::optional<error_bounds> chunk_scorer::score_smooth_run(const block& run, measurement& total) {
  const dtype type = task_.rules.result;
  const std::uint64_t first = run.values.first + run.offset;
  const double start = decode(task_.inputs[0], first).high;
  const double next = decode(task_.inputs[0], first + 1).high;
  if (run.count != run_length || start == 0 || !std::isfinite(start)) return {};
  const std::optional<reference::expansion> exact = reference::expand(*task_.reference, start, next - start, run.count);
  if (!exact) return {};

  double unit = 1;
  const reference::interval<double> size = magnitude_of(exact->range(run.count));
  if (!is_integer(type)) {
    const float_format format = format_of(type);
    const bool subnormals_are_exact = exact->radius == 0 && type == task_.inputs[0] && size.low > 0;
    if (!(size.low >= format.smallest_normal() || subnormals_are_exact) || size.high > format.largest()) return {};
    const int place = reference::last_place(size.low, format.precision, format.max_exponent);
    if (place != reference::last_place(size.high, format.precision, format.max_exponent)) return {};
    unit = std::ldexp(1, place);
  }
  if (exact->radius > (is_integer(type) ? 0 : unit * widest_error_slack)) return {};

  if (errors_from_cubic(type, offset_by(run.values.results, type, run.offset), *exact, unit, run.count,
                        errors_.data())) {
    total.add_error(0, run.binade, run.count);
    return error_bounds{0, 0};
  }
  // Integers that differ may have wrapped, and a subnormal result may be a flushed one.
  if (is_integer(type) || size.low < format_of(type).smallest_normal()) return {};
  exact_ = {};
  const double last = decode(task_.inputs[0], first + run.count - 1).high;
  const bool check_inputs = (task_.rules.flush && is_subnormal(task_.inputs[0], first)) ||
                            is_out_of_domain(task_.rules, start) || is_out_of_domain(task_.rules, last);
  return tally(run, exact->radius / unit, check_inputs, total);
}

error_bounds chunk_scorer::score_block(const block& part, measurement& total, const block_observer& observer) {
  const auto decode_slot = [&](std::size_t slot, dtype type, const void* values) {
    double* value = &decoded_[2 * block_length * slot];
    return decode_array(type, offset_by(values, type, part.offset), part.count, value, value + block_length);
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
  const error_bounds bounds = tally(part, slack, task_.rules.flush || task_.rules.domain, total);

  if (observer) {
    double patched[block_length];
    if (!judged_.empty()) std::copy_n(exact_.value, part.count, patched);
    for (const auto& [lane, found] : judged_) {
      patched[lane] = found.exact;
      if (found.kind == outcome::special_mismatch || found.kind == outcome::undecided) errors_[lane] = HUGE_VALF;
    }
    observer({part.values.first + part.offset, part.count, input_balls_, results.value,
              judged_.empty() ? exact_.value : patched, errors_.data()});
  }
  return bounds;
}

error_bounds chunk_scorer::tally(const block& part, double slack, bool check_inputs, measurement& total) {
  slack_ = slack;
  judged_.clear();
  const auto tie_window = static_cast<float>(slack + float_error_slack);
  error_summary summary = summarise_errors(errors_.data(), padded(part.count), tie_window);
  error_bounds bounds;
  if (summary.below_tie + summary.above_tie != padded(part.count) || std::isinf(summary.most) ||
      (check_inputs && summary.above_tie != 0)) {
    bounds = refer_to_judge(part, tie_window, check_inputs, total);
    summary = summarise_errors(errors_.data(), padded(part.count), tie_window);
  }
  if (summary.with_error != 0) {
    add_summary(part, summary, total);
    bounds.include({summary.most * (1 - float_error_slack) - slack, summary.most * (1 + float_error_slack) + slack});
  }
  if (summary.above_tie != 0) {
    const auto first = std::ranges::find_if(errors_, [](float error) { return error > 0.5F; });
    note(part, first - errors_.begin(), outcome::misrounded, summary.above_tie, total);
  }
  for (const auto& [lane, found] : judged_) errors_[lane] = found.has_error ? as_float(found.most_error) : no_error;
  return bounds;
}

// Takes the lanes that the vector pass could not decide out of the error array.
error_bounds chunk_scorer::refer_to_judge(const block& part, float tie_window, bool check_inputs, measurement& total) {
  const auto has_special_input = [&](std::size_t lane) {
    const auto inputs = inputs_at(part, lane);
    bool special = task_.rules.domain && is_out_of_domain(task_.rules, decode(task_.inputs[0], inputs[0]).high);
    for (std::size_t at = 0; at < inputs.size() && task_.rules.flush; ++at)
      special = special || is_subnormal(task_.inputs[at], inputs[at]);
    return special;
  };
  error_bounds bounds;
  for (std::size_t lane = 0; lane < part.count; ++lane) {
    const float error = errors_[lane];
    // Bitwise, since the first two outcomes are about equally likely.
    const bool decided = static_cast<int>(error < 0.5F - tie_window) |
                         (static_cast<int>(error > 0.5F + tie_window) & static_cast<int>(error < HUGE_VALF));
    if (decided && !(check_inputs && error > 0.5F && has_special_input(lane))) continue;

    const auto hint = interval_at(exact_, lane);
    const auto inputs = inputs_at(part, lane);
    const settled found = settle(task_, unit_, inputs, result_at(part, lane), hint ? &*hint : nullptr);
    if (found.has_error) {
      total.add_error((found.least_error + found.most_error) / 2, binade_of(task_.inputs[0], inputs[0]));
      bounds.include({found.least_error, found.most_error});
    }
    note(part, lane, found.kind, 1, total);
    judged_.emplace_back(lane, found);
    errors_[lane] = no_error;
  }
  return bounds;
}

void chunk_scorer::add_summary(const block& part, const error_summary& summary, measurement& total) {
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

void chunk_scorer::find_worst(const chunk& values, double least, std::optional<element>& worst) {
  const auto may_win = [&](double most) {
    return most >= least - 0x1p-100 && (!worst || precise_error{{most}}.exceeds(worst->error.value()));
  };
  measurement unused;
  for (std::size_t offset = 0; offset < values.count; offset += block_length) {
    const block part{values, offset, std::min(block_length, values.count - offset), 0};
    const double most = score_block(part, unused, {}).most;
    for (std::size_t lane = 0; lane < part.count && may_win(most); ++lane) {
      const double error = errors_[lane] < 3e38F ? errors_[lane] : HUGE_VAL;
      if (error < 0 || !may_win(error * (1 + float_error_slack) + slack_)) continue;
      const auto inputs = inputs_at(part, lane);
      if (!may_win(settle(task_, unit_, inputs, result_at(part, lane)).most_error)) continue;
      element scored = score_precisely(task_, unit_, inputs, result_at(part, lane));
      scored.index = values.first + offset + lane;
      keep_worse(worst, scored);
    }
  }
}

}  // namespace ulpgate
