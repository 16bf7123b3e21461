#include "validation/sweep/series_sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "validation/score/result_score.h"
#include "validation/sweep/digest.h"
#include "validation/sweep/inputs.h"

namespace ulpgate {
namespace {

series draw(const series_task& task, std::size_t length, std::size_t family, random_stream& random) {
  series sample{.note = fmt::format("{} values: {}", length, series_families[family])};
  sample.data.means = draw_values(task.input, task.rules.result, length, family, random);
  if (task.shape) task.shape(sample, random);
  if (family == 2) std::ranges::fill(sample.data.deviations, 0);
  return sample;
}

std::array<element, 2> score_both(const series_task& task, const series& sample) {
  std::array<element, 2> scored = score_statistic(task.statistic, sample.data, task.rules, task.compute(sample));
  for (element& each : scored) {
    each.note = sample.note;
    const std::size_t kept = std::min(sample.data.means.size(), most_stored_inputs);
    for (std::size_t at = 0; at < kept; ++at) each.inputs.push_back(encode(task.input, sample.data.means[at]));
  }
  return scored;
}

}  // namespace

std::vector<double> draw_values(dtype input, dtype result, std::size_t length, std::size_t family,
                                random_stream& random) {
  std::vector<double> values;
  const double level = random.uniform(1, result == dtype::f16 ? 6 : 1000);
  const double last_place = std::ldexp(level, 1 - format_of(input).precision);
  for (std::size_t at = 0; at < length; ++at) {
    double value = random.bell();
    if (family == 1) value = level + 8 * last_place * value;
    if (family == 2) value = level;
    if (family == 3) value = at % 2 == 0 ? level * value / 3 : last_place * value - values.back();
    if (family == 4 && random.below(200) == 0) value *= 300;
    if (family == 5) value = std::ldexp(value, random.between(-12, 4));
    values.push_back(nearest_in(input, value));
  }
  for (std::size_t at = length; family == 3 && at > 1; --at) std::swap(values[at - 1], values[random.below(at)]);
  return values;
}

element score_series(const series_task& task, const series& sample) { return score_both(task, sample)[0]; }

measurement sweep_series(const series_task& task, std::size_t passes,
                         const std::function<void(const scored_series&)>& observer) {
  constexpr std::size_t longest_searched = 300;
  constexpr std::size_t long_series = 1000;
  measurement total;
  std::array<series, 2> leaders;  // Of the short series, by plain and by scaled error.
  std::array<double, 2> leading_errors{-1, -1};

  const auto add = [&](const series& sample) {
    const std::uint64_t index = total.count++;
    std::array<element, 2> scored = score_both(task, sample);
    scored[0].index = scored[1].index = index;
    const element& plain = scored[0];
    if (observer) observer({sample, plain, scored[1]});
    total.digest += hash_bytes(&plain.result, size_of(task.rules.result), index);
    if (plain.kind != outcome::right && total.counts[plain.kind]++ == 0) total.first[plain.kind] = plain;
    if (!plain.error) return;
    const double largest = std::ranges::max(sample.data.means, {}, [](double value) { return std::abs(value); });
    total.add_error(plain.error->value(), binade_of(task.input, encode(task.input, largest)));
    keep_worse(total.worst, plain);
    keep_worse(total.worst_scaled, scored[1]);
    for (std::size_t kind = 0; kind < leaders.size(); ++kind) {
      const double error = measurement::error_of(scored[kind]);
      if (error < leading_errors[kind] || sample.data.means.size() > longest_searched) continue;
      leading_errors[kind] = error;
      leaders[kind] = sample;
    }
  };

  random_stream random(4);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    for (std::size_t at = 0; at < task.lengths.size(); ++at) {
      if (task.lengths[at] < long_series || pass % 6 == 0)
        add(draw(task, task.lengths[at], (pass + pass / 6 + at) % std::size(series_families), random));
    }
  }
  for (std::size_t step = 0; step < 8 * passes && leading_errors[0] >= 0; ++step) {
    series child = leaders[step % 2];
    std::vector<double>& values = child.data.means;
    for (std::size_t change = 1 + random.below(1 + values.size() / 8); change > 0; --change) {
      double& value = values[random.below(values.size())];
      value = decode(task.input, nudged(task.input, encode(task.input, value), random)).high;
    }
    if (!child.note.ends_with("searched")) child.note += ", searched";
    add(child);
  }
  return total;
}

}  // namespace ulpgate
