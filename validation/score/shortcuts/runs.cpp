#include "validation/score/shortcuts/runs.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "reference/shortcuts/anchor.h"
#include "validation/score/enclosures.h"
#include "validation/score/shortcuts/run_kernels.h"

namespace ulpgate {
namespace {

using number = reference::interval<double>;

constexpr std::size_t shortest_run = 1024;
constexpr std::size_t longest_period = reference::batch_length;

// The unit that all these exact values share. Empty if there is none, or they differ in sign or may overflow.
std::optional<double> shared_unit(dtype type, const number& values) {
  if (!values.nonzero) return {};
  if (is_integer(type)) {
    const bool inside =
        values.low >= decode(type, lowest_bits(type)).high && values.high < decode(type, highest_bits(type)).high;
    return inside ? std::optional(1.0) : std::nullopt;
  }
  const float_format format = format_of(type);
  const number size = magnitude_of(values);
  const int place = reference::last_place(size.low, format.precision, format.max_exponent);
  if (size.high > format.largest() || place != reference::last_place(size.high, format.precision, format.max_exponent))
    return {};
  return std::ldexp(1, place);
}

// Whether the values keep close to a line that may pass through ties, as x / 2 does in subnormals. The radius of a
// Taylor model would then leave each of those results to the judge.
bool may_follow_ties(const reference::taylor_model& exact, double unit, std::size_t count) {
  const double slope = exact.c[1] * 2 / static_cast<double>(count) / unit;
  const auto is_whole = [&](double value) { return std::abs(value - std::rint(value)) < 0x1p-30; };
  return exact.radius != 0 && std::abs(exact.c[2]) < unit * 0x1p-22 && is_whole(slope * 16) && !is_whole(slope);
}

// Whether flushing or the domain could explain a finite result that is not the nearest.
bool may_be_excused(const scoring_task& task, std::uint64_t first, std::size_t count, double least_size) {
  const dtype type = task.inputs[0];
  const double start = decode(type, first).high;
  if (is_out_of_domain(task.rules, start) || is_out_of_domain(task.rules, decode(type, first + count - 1).high))
    return true;
  if (!task.rules.flush) return false;
  if (least_size < format_of(task.rules.result).smallest_normal()) return true;
  if (!is_subnormal(type, first + count - 1)) return false;
  const number at_zero = reference::enclose(*task.reference, std::array{reference::exact_value{start * 0}});
  return task.rules.saturate || !(at_zero.is_nan() || at_zero.is_infinite());
}

}  // namespace

error_bounds run_scorer::score(const chunk& values, measurement& total) {
  const dtype type = task_.inputs[0];
  const std::size_t binade_length =
      is_integer(type) ? top_bit(type) : std::size_t{1} << (format_of(type).precision - 1);
  error_bounds bounds;
  for (std::size_t offset = 0; offset < values.count; offset += binade_length) {
    const std::size_t length = std::min(binade_length, values.count - offset);
    bounds.include(score_run({values, offset, length, binade_of(type, values.first + offset)}, total));
  }
  return bounds;
}

error_bounds run_scorer::score_run(const chunk_slice& run, measurement& total) {
  if (const auto found = score_plateaus(run, total)) return *found;
  const dtype type = task_.inputs[0];
  const double start = decode(type, run.first()).high;
  if (size_of(type) != 4 || run.count < shortest_run || !std::has_single_bit(run.count) || !std::isfinite(start))
    return batches_.score(run, total);

  const reference::taylor_model inputs =
      reference::evenly_spaced(start, decode(type, run.first() + 1).high - start, run.count);
  if (const auto exact = reference::expand(*task_.reference, inputs, run.count)) {
    std::optional<error_bounds> found = score_periodic_run(run, *exact, total);
    if (!found && exact->quantum == 0 && !is_integer(task_.rules.result)) {
      const std::optional<double> unit = shared_unit(task_.rules.result, exact->curve.range(run.count));
      if (!unit || may_follow_ties(exact->curve, *unit, run.count)) found = score_anchored_run(run, inputs, total);
      if (!found) found = score_smooth_run(run, exact->curve, 0, total);
    }
    if (found) return *found;
  }
  if (run.count / 4 < shortest_run) return batches_.score(run, total);
  error_bounds bounds;
  for (std::size_t from = 0; from < run.count; from += run.count / 4)
    bounds.include(score_run(run.part(from, run.count / 4), total));
  return bounds;
}

// Whole ranges overflow, underflow, are NaN or round to one value. One look at the reference decides each.
std::optional<error_bounds> run_scorer::score_plateaus(const chunk_slice& run, measurement& total) {
  constexpr std::size_t most_plateaus = 66;
  std::size_t edges[most_plateaus + 1] = {0};
  std::size_t plateaus = 0;
  for (std::size_t from = 0; from < run.count; edges[++plateaus] = from) {
    if (plateaus == most_plateaus || plateaus > 1 + from / (longest_period / 2)) return {};
    const chunk_slice rest = run.part(from, run.count - from);
    from += evenly_rising_length(task_.rules.result, batches_.results_of(rest), rest.count, 1, 0);
  }
  plateau_scores_.clear();
  for (std::size_t at = 0; at < plateaus; ++at) {
    const std::optional<result_score> found = score_range(
        task_, run.first() + edges[at], run.first() + edges[at + 1] - 1, batches_.result_at(run, edges[at]));
    if (!found) return {};
    plateau_scores_.push_back(*found);
  }
  error_bounds bounds;
  for (std::size_t at = 0; at < plateaus; ++at) {
    const result_score& found = plateau_scores_[at];
    const std::size_t length = edges[at + 1] - edges[at];
    batches_.count_outcome(run, edges[at], found.kind, length, total);
    if (found.has_error) total.add_error(found.error.rough_least(), run.binade, length);
    bounds.include(found.error);
  }
  return bounds;
}

// Take a period over which an exact line rises by an even number of ULPs, and of quanta if the formula rounds it. In
// every rounding mode, the rounded values then rise by just as much. So if the results of the first period are right,
// and each later one exceeds the one a period before by that rise, all periods have the same errors.
std::optional<error_bounds> run_scorer::score_periodic_run(const chunk_slice& run, const reference::run_values& exact,
                                                           measurement& total) {
  const dtype type = task_.rules.result;
  const reference::taylor_model& line = exact.curve;
  const std::optional<double> unit = line.is_exact_line() ? shared_unit(type, line.range(run.count)) : std::nullopt;
  if (!unit) return {};
  const double slope = line.c[1] * 2 / static_cast<double>(run.count);
  const auto repeats_after = [&](std::size_t period) {
    const double steps = slope * static_cast<double>(period) / (2 * std::max(*unit, exact.quantum));
    return steps == std::floor(steps);
  };
  std::size_t period = error_group;
  while (period <= longest_period && !repeats_after(period)) period *= 2;
  if (period > longest_period) return {};
  const double units = slope * static_cast<double>(period) / (is_integer(type) ? 1 : std::copysign(*unit, line.c[0]));
  const auto rise = static_cast<std::uint64_t>(static_cast<std::int64_t>(units));
  if (evenly_rising_length(type, batches_.results_of(run), run.count, period, rise) != run.count) return {};

  // Score the first period, and then either multiply what it added or take that back.
  const auto counts = total.counts;
  const auto histogram = total.histogram;
  const double error_sum = total.error_sum;
  const error_bounds bounds = batches_.score(run.part(0, period), total);
  const std::size_t times = total.counts.values == counts.values ? run.count / period : 0;
  total.counts = counts;
  total.error_sum = error_sum + (total.error_sum - error_sum) * static_cast<double>(times);
  for (int bin = 0; bin < histogram_bins; ++bin)
    total.histogram[bin] = histogram[bin] + (total.histogram[bin] - histogram[bin]) * times;
  return times != 0 ? std::optional(bounds) : std::nullopt;
}

// Cuts the Taylor model into cubics, and takes each error from one. With a `shift`, the model is a stand-in that lies
// up to so many ULPs from the true values, and gives the same outcomes.
std::optional<error_bounds> run_scorer::score_smooth_run(const chunk_slice& run, const reference::taylor_model& exact,
                                                         double shift, measurement& total) {
  const dtype type = task_.rules.result;
  const number range = exact.range(run.count);
  const std::optional<double> unit = shared_unit(type, range);
  if (!unit) return {};
  const std::size_t length = std::min(run.count, batch_scorer::most_errors);
  cubics_.clear();
  for (std::size_t part = 0; part < run.count / length; ++part) {
    if (cubics_.emplace_back(exact.cubic_part(part, run.count / length)).radius > *unit * widest_error_slack) return {};
  }
  // A zero of the other sign could be nearest, and has an outcome of its own.
  const double least_size = magnitude_of(range).low;
  for (std::size_t lane = 0; least_size < *unit && lane < run.count; ++lane) {
    if (batches_.result_at(run, lane) == (range.low > 0 ? top_bit(type) : 0)) return {};
  }

  const bool excused = may_be_excused(task_, run.first(), run.count, least_size);
  error_bounds bounds;
  bool in_binade = shift == 0;
  for (std::size_t at = 0; at < cubics_.size(); ++at) {
    const chunk_slice part = run.part(at * length, length);
    const auto encoded = in_binade ? errors_from_encodings(type, batches_.results_of(part), cubics_[at], *unit, length,
                                                           batches_.errors())
                                   : std::nullopt;
    in_binade = encoded.has_value();
    if (!encoded) errors_from_cubic(type, batches_.results_of(part), cubics_[at], *unit, length, batches_.errors());
    const error_summary summary = encoded ? encoded->summary : summarise_errors(batches_.errors(), length);
    const double slack = cubics_[at].radius / *unit + (encoded ? encoded->slack : 0);
    bounds.include(batches_.tally_given(part, {.summary = summary, .slack = slack, .may_be_excused = excused}, total));
  }
  if (exact.c[2] == 0 && shift == 0) {
    const double spacing = decode(task_.inputs[0], run.first() + 1).high - decode(task_.inputs[0], run.first()).high;
    bounds.most = attainable_error(task_, std::array{std::abs(spacing)}, least_size, bounds.most);
  }
  return shift == 0 ? bounds : error_bounds(bounds.rough_least() - shift, bounds.rough_most() + shift);
}

// Where the values lie just beside a power of two, or a line through ties, the anchor tells on which side. A line that
// is shifted a little further to that side gives the same outcomes, and is far enough out for the vector pass.
std::optional<error_bounds> run_scorer::score_anchored_run(const chunk_slice& run,
                                                           const reference::taylor_model& inputs, measurement& total) {
  constexpr double shift = 0x1p-19;
  const auto [centre, slope, offset] =
      reference::enclose_anchored(*task_.reference, std::array{reference::anchored{inputs.c[0], inputs.c[1]}});
  if (centre == 0 || !offset.nonzero) return {};
  const double side = offset.is_negative() ? -1 : 1;
  const reference::taylor_model line{{centre, slope}};
  const std::optional<double> unit =
      shared_unit(task_.rules.result, line.range(run.count) + number(side * std::abs(centre) * 0x1p-40));
  if (!unit || !line.has_grid(run.count, *unit * 0x1p-10) || !(magnitude_of(offset).high < *unit * shift)) return {};
  return score_smooth_run(run, {{centre + side * *unit * shift, slope}}, shift, total);
}

}  // namespace ulpgate
