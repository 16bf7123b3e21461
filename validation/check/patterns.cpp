#include "validation/check/patterns.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "validation/report/text.h"

namespace ulpgate {
namespace {

bool is_below_normal(dtype type, double value) {
  return !is_integer(type) && value != 0 && std::abs(value) < format_of(type).smallest_normal();
}

// Finds results that were stored at the wrong index: a distance d at which nearly every bad result near the first one
// equals the exact value d elements away.
std::optional<std::int64_t> find_shift(std::uint64_t first_bad, float threshold, const scoring_task& task,
                                       const input_set& inputs, const subject& results) {
  constexpr std::int64_t furthest = 8192;
  constexpr std::size_t tried = 64;
  const std::uint64_t start = first_bad - std::min<std::uint64_t>(first_bad, furthest);
  const input_set window{std::min<std::uint64_t>(inputs.count - start, 3 * furthest),
                         [&](std::uint64_t first, std::size_t count, std::span<void* const> values) {
                           inputs.fill(start + first, count, values);
                         }};
  std::vector<double> exact;
  std::vector<std::pair<std::int64_t, double>> bad;
  const auto observer = [&](const scored_batch& batch) {
    for (std::size_t lane = 0; lane < batch.count; ++lane) {
      const double result = batch.results[lane];
      if (batch.errors[lane] > threshold && bad.size() < tried && std::isfinite(result) &&
          (bad.empty() || bad.back().second != result))
        bad.emplace_back(exact.size(), result);
      exact.push_back(batch.exact[lane]);
    }
  };
  sweep({task.inputs, task.rules, task.reference}, window,
        [&](std::uint64_t first, std::size_t count, std::span<const void* const> values, void* out) {
          results(start + first, count, values, out);
        },
        {.threads = 1, .observers = {{observer}}});

  const double tolerance = std::ldexp(2 * threshold + 2, 1 - format_of(task.rules.result).precision);
  const auto matches = [&](std::int64_t shift) {
    return std::ranges::count_if(bad, [&](const auto& entry) {
      const std::int64_t other = entry.first + shift;
      return other >= 0 && other < std::ssize(exact) &&
             std::abs(exact[other] - entry.second) <= tolerance * std::abs(entry.second);
    });
  };
  // In smooth data, neighbours match by chance. A shift of 0 then matches too, and no shift is reported.
  if (bad.size() < 8 || 2 * matches(0) > std::ssize(bad)) return {};
  std::int64_t best = 0;
  std::int64_t most = 0;
  for (std::int64_t distance = 1; distance <= furthest && most < std::ssize(bad); ++distance) {
    for (const std::int64_t shift : {distance, -distance}) {
      if (const std::int64_t found = matches(shift); found > most) std::tie(best, most) = std::pair(shift, found);
    }
  }
  return 4 * most >= 3 * std::ssize(bad) ? std::optional(best) : std::nullopt;
}

}  // namespace

void bad_results::add(const scoring_task& task, const scored_batch& batch, float threshold) {
  const auto to_lead = [&] { return leaders.size() < most_listed_results ? 0 : -leaders.back().first; };
  if (count_errors_above(batch.errors, padded(batch.count), std::min(threshold, to_lead())) == 0) return;
  for (std::size_t lane = 0; lane < batch.count; ++lane) {
    const float error = batch.errors[lane];
    if (error > to_lead()) {
      const std::pair entry(-error, batch.first + lane);
      leaders.insert(std::ranges::upper_bound(leaders, entry), entry);
      leaders.resize(std::min(leaders.size(), most_listed_results));
    }
    if (!(error > threshold)) continue;
    const double result = batch.results[lane];
    bool small = is_below_normal(task.rules.result, batch.exact[lane]);
    for (std::size_t at = 0; at < task.reference->variables().size(); ++at)
      small = small || is_below_normal(task.inputs[at], batch.inputs[at].value[lane]);
    count += 1;
    first = std::min(first, batch.first + lane);
    zeros += result == 0 ? 1 : 0;
    subnormal += small ? 1 : 0;
    fit_in_16_bits += result != 0 && std::isfinite(result) && std::bit_cast<std::uint64_t>(result) << 22 == 0 ? 1 : 0;
  }
}

void bad_results::merge(const bad_results& other) {
  count += other.count;
  first = std::min(first, other.first);
  zeros += other.zeros;
  subnormal += other.subnormal;
  fit_in_16_bits += other.fit_in_16_bits;
  leaders.insert(leaders.end(), other.leaders.begin(), other.leaders.end());
  std::ranges::sort(leaders);
  leaders.resize(std::min(leaders.size(), most_listed_results));
}

std::vector<std::string> name_patterns(const bad_results& bad, float threshold, const scoring_task& task,
                                       const input_set& inputs, const subject& results) {
  std::vector<std::string> patterns;
  if (bad.count == 0) return patterns;
  const std::uint64_t tail = inputs.count - bad.first;
  if (2 * tail <= inputs.count && 2 * bad.count >= tail) {
    patterns.push_back(
        fmt::format("only the tail is wrong: the last {}, from index {}", counted(tail, "element"), bad.first));
  }
  if (bad.subnormal == bad.count)
    patterns.emplace_back("only subnormals are wrong: each bad result has a subnormal input or exact value");
  if (bad.zeros == bad.count) patterns.emplace_back("the bad results are all zeros");
  if (task.rules.result == dtype::f32 && bad.count >= 8 && bad.fit_in_16_bits == bad.count) {
    patterns.emplace_back(
        "the bad results have at most 11 significant bits; if they were widened from f16 or bf16, give that --dtype");
  }
  if (const auto shift = find_shift(bad.first, threshold, task, inputs, results)) {
    patterns.push_back(fmt::format("the results are shifted: element i holds the value that belongs at i {} {}",
                                   *shift < 0 ? '-' : '+', std::abs(*shift)));
  }
  return patterns;
}

}  // namespace ulpgate
