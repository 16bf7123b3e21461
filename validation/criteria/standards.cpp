#include "validation/criteria/standards.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "validation/files/names.h"
#include "validation/sweep/sweep.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

// Magnitudes from 1/16 to below 8: the whole binades in which the standards' own test data lie.
constexpr value_range ordinary_sizes{0x1p-4, 0x1.fffffffffffffp2};
constexpr double fewest_ordinary_results = 100;  // Fewer cannot show a share of 1%.

struct thresholds {
  double rtol;
  double atol;
  double cap;
  double mere;
  double small_value;
  double small_error;
};

thresholds thresholds_of(dtype type) {
  if (type == dtype::f16) return {0x1p-9, 0x1p-9, 0.1, 0x1p-10, 0x1p-11, 0x1p-16};
  if (type == dtype::bf16) return {0x1p-6, 0x1p-6, 1, 0x1p-7, 0x1p-8, 0x1p-16};
  return {0x1p-10, 0x1p-16, 0.01, 0x1p-13, 0x1p-14, 0x1p-30};
}

void add_relative(relative_errors& sums, double distance, double exact) {
  const double relative = distance / (std::abs(exact) + 1e-7);
  sums.count += 1;
  sums.sum += relative;
  sums.most = std::max(sums.most, relative);
  sums.squares += distance * distance;
}

void merge_relative(relative_errors& sums, const relative_errors& other) {
  sums = {sums.count + other.count, sums.sum + other.sum, std::max(sums.most, other.most), sums.squares + other.squares,
          sums.small_wrong + other.small_wrong};
}

std::array<double, 3> mare_mere_rmse(const relative_errors& sums) {
  const double count = std::max(sums.count, 1.0);
  return {sums.most, sums.sum / count, std::sqrt(sums.squares / count)};
}

standard_verdict judge_ratios(const standard& rule, const thresholds& limits, const standard_sums& sums) {
  constexpr double allowed[3][3] = {{10, 2, 2}, {5, 1.5, 1.5}, {2, 1.2, 1.2}};
  constexpr const char* names[] = {"MARE", "MERE", "RMSE"};
  const double small_ratio = sums.actual.small_wrong / std::max(sums.baseline.small_wrong, 1.0);
  standard_verdict verdict{small_ratio <= 2, ""};
  for (std::size_t metric = 0; metric < 3; ++metric) {
    const double ratio =
        mare_mere_rmse(sums.actual)[metric] / std::max(mare_mere_rmse(sums.baseline)[metric], limits.small_value);
    verdict.passed = verdict.passed && ratio <= allowed[rule.level][metric];
    verdict.text += fmt::format("{} ratio {:.4g} (limit {}), ", names[metric], ratio, allowed[rule.level][metric]);
  }
  verdict.text += fmt::format("small-value ratio {:.4g} (limit 2)", small_ratio);
  return verdict;
}

standard_verdict judge_by(const standard& rule, dtype type, const standard_sums& sums) {
  const thresholds limits = thresholds_of(type);
  const auto [mare, mere, rmse] = mare_mere_rmse(sums.actual);
  standard_verdict verdict{sums.outside_tolerance == 0,
                           fmt::format("{:.0f} of {:.0f} outside the tolerance", sums.outside_tolerance, sums.count)};
  if (rule.kind == standard_kind::mixed) {
    verdict = {100 * sums.outside_tolerance <= sums.count && sums.above_cap == 0,
               fmt::format("{} (1% may be), {:.0f} beyond both {} and 32 ULP (none may be)", verdict.text,
                           sums.above_cap, limits.cap)};
  } else if (rule.kind == standard_kind::mere_mare) {
    verdict = {mere < limits.mere && mare < 10 * limits.mere,
               fmt::format("MERE {:.4g} (limit {:.4g}), MARE {:.4g} (limit {:.4g})", mere, limits.mere, mare,
                           10 * limits.mere)};
  } else if (rule.kind == standard_kind::ratio) {
    verdict = judge_ratios(rule, limits, sums);
  }
  if (sums.special != 0)
    verdict = {false, fmt::format("{}, {:.0f} infinities or NaNs that differ", verdict.text, sums.special)};
  return verdict;
}

struct compared_result {
  double result;
  double exact;
  float ulps;  // Infinite for a special mismatch.
  std::optional<double> baseline;
};

void add_result(const standard& rule, const thresholds& limits, const compared_result& one, standard_sums& sums) {
  const double distance = std::abs(one.result - one.exact);
  if (std::isinf(one.ulps)) {
    const bool as_baseline =
        one.baseline && (one.result == *one.baseline || (std::isnan(one.result) && std::isnan(*one.baseline)));
    sums.special += as_baseline ? 0 : 1;
  } else if (rule.kind == standard_kind::mere_mare) {
    add_relative(sums.actual, distance, one.exact);
  } else if (rule.kind == standard_kind::ratio) {
    // A baseline that is not finite here must not excuse anything.
    const double baseline = one.baseline.value_or(one.exact);
    const double other = std::isfinite(baseline) ? std::abs(baseline - one.exact) : 0;
    for (const auto& [errors, apart] : {std::pair{&sums.actual, distance}, std::pair{&sums.baseline, other}}) {
      if (std::abs(one.exact) >= limits.small_value) add_relative(*errors, apart, one.exact);
      if (std::abs(one.exact) < limits.small_value && apart > limits.small_error) errors->small_wrong += 1;
    }
  } else {
    sums.outside_tolerance += distance <= rule.atol + rule.rtol * std::abs(one.exact) ? 0 : 1;
    sums.above_cap += distance > limits.cap && one.ulps > 32 ? 1 : 0;
  }
}

// An error up to this is inside the mixed standard's relative tolerance, and below its cap.
double matching_ulps(const standard& rule, dtype type) {
  return std::min(32.0, std::ldexp(rule.rtol, format_of(type).precision - 1));
}

}  // namespace

standard standard_named(const std::string& name, dtype type, std::optional<double> rtol, std::optional<double> atol) {
  std::string key = folded(name);
  if (key.starts_with("cann")) key.erase(0, 4);
  if (key == "isclose" || key == "rtol/atol" || key == "rtolatol") {
    if (!rtol && !atol) throw usage_error("the standard isclose needs --rtol, --atol or both");
    return {standard_kind::isclose, fmt::format("isclose with rtol {} and atol {}", rtol.value_or(0), atol.value_or(0)),
            0, rtol.value_or(0), atol.value_or(0)};
  }
  standard rule{standard_kind::mixed, "CANN mixed tolerance (opbase aa3cd74b)", 0, thresholds_of(type).rtol,
                thresholds_of(type).atol};
  if (key == "meremare" || key == "mere/mare") {
    rule = {standard_kind::mere_mare, "CANN MERE/MARE (opbase aa3cd74b)"};
  } else if (key == "l0" || key == "l1" || key == "l2") {
    rule = {standard_kind::ratio, fmt::format("CANN L{} ratios", key[1]), key[1] - '0'};
  } else if (key != "mixed" && key != "mixedtolerance") {
    throw usage_error("unknown standard '{}'; the standards are: stepwise mixed mere-mare L0 L1 L2 isclose", name);
  }
  if (rtol || atol) throw usage_error("--rtol and --atol belong to the standard isclose, not to {}", name);
  return rule;
}

void standard_sums::merge(const standard_sums& other) {
  count += other.count;
  outside_tolerance += other.outside_tolerance;
  above_cap += other.above_cap;
  special += other.special;
  merge_relative(actual, other.actual);
  merge_relative(baseline, other.baseline);
}

sweep_observer standard_tally::watch(std::uint64_t count) {
  const std::size_t first = parts_.size();
  parts_.resize(first + count / segment_length + 1);
  return {[this, first](const scored_batch& batch) { see(batch, parts_[first + batch.first / segment_length]); },
          [this, first](const chunk_summary& summary) {
            return needs_lanes(summary, parts_[first + summary.first / segment_length]);
          }};
}

void standard_tally::see(const scored_batch& batch, part& sums) const {
  std::array<std::uint8_t, reference::batch_length> is_ordinary;
  is_ordinary.fill(1);
  for (const reference::ball_array& input : batch.inputs.first(batch.task.reference->variables().size())) {
    for (std::size_t lane = 0; lane < batch.count; ++lane) {
      const double size = std::abs(input.value[lane]);
      is_ordinary[lane] &= static_cast<int>(size >= ordinary_sizes.low) & static_cast<int>(size <= ordinary_sizes.high);
    }
  }
  const int ordinary_count = std::accumulate(is_ordinary.begin(), is_ordinary.begin() + batch.count, 0);
  sums.ordinary.count += ordinary_count;
  sums.others.count += static_cast<double>(batch.count) - ordinary_count;
  if (rule_.kind == standard_kind::mixed && !batch.may_exceed(matching_ulps(rule_, type_))) return;

  const double* baseline = baseline_ ? baseline_(batch) : nullptr;
  const thresholds limits = thresholds_of(type_);
  for (std::size_t lane = 0; lane < batch.count; ++lane) {
    if (batch.errors[lane] == no_error) continue;
    compared_result one{batch.results[lane], batch.exact[lane], batch.errors[lane]};
    if (rule_.kind == standard_kind::ratio)
      one.baseline = baseline != nullptr ? baseline[lane] : nearest_in(type_, one.exact);
    add_result(rule_, limits, one, is_ordinary[lane] != 0 ? sums.ordinary : sums.others);
  }
}

bool standard_tally::needs_lanes(const chunk_summary& summary, part& sums) const {
  if (rule_.kind != standard_kind::mixed || summary.has_mismatch || (!summary.inputs && summary.most_ulp >= 0))
    return true;
  if (summary.most_ulp > matching_ulps(rule_, type_) &&
      abs_error_bound(type_, summary.most_ulp, exact_magnitude_over(*summary.task.reference, summary.inputs.value())) >
          rule_.atol)
    return true;
  const bool is_ordinary = summary.inputs && ordinary_sizes.contains(summary.inputs->magnitudes().low);
  (is_ordinary ? sums.ordinary : sums.others).count += static_cast<double>(summary.count);
  return false;
}

standard_sums standard_tally::part::all() const {
  standard_sums sums = ordinary;
  sums.merge(others);
  return sums;
}

standard_tally::part standard_tally::total() const {
  part sums;
  for (const part& each : parts_) {
    sums.others.merge(each.others);
    sums.ordinary.merge(each.ordinary);
  }
  return sums;
}

bool standard_tally::all_match() const {
  return rule_.kind == standard_kind::mixed && total().all().outside_tolerance == 0;
}

standard_verdict standard_tally::verdict() const {
  const part sums = total();
  standard_verdict of_all = judge_by(rule_, type_, sums.all());
  if (!of_all.passed || sums.ordinary.count < fewest_ordinary_results) return of_all;
  const standard_verdict of_ordinary = judge_by(rule_, type_, sums.ordinary);
  return of_ordinary.passed ? of_all : standard_verdict{false, "for the inputs of ordinary size, " + of_ordinary.text};
}

}  // namespace ulpgate
