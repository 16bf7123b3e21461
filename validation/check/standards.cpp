#include "validation/check/standards.h"

#include <cmath>

#include "validation/files/names.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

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
    rule = {standard_kind::ratio, fmt::format("CANN L{} ratios against the baseline dump", key[1]), key[1] - '0'};
  } else if (key != "mixed" && key != "mixedtolerance") {
    throw usage_error("unknown standard '{}'; the standards are: mixed mere-mare L0 L1 L2 isclose", name);
  }
  if (rtol || atol) throw usage_error("--rtol and --atol belong to the standard isclose, not to {}", name);
  if (is_integer(type))
    throw usage_error("the standard {} is for floats; integer results must be exact, which --max-ulp 0 checks", name);
  return rule;
}

void standard_sums::add(const standard& rule, dtype type, const scored_block& block, const double* baseline_results) {
  const thresholds limits = thresholds_of(type);
  count += static_cast<double>(block.count);
  for (std::size_t lane = 0; lane < block.count; ++lane) {
    const double result = block.results[lane];
    const double exact = block.exact[lane];
    const double distance = std::abs(result - exact);
    if (block.errors[lane] == no_error) continue;
    if (std::isinf(block.errors[lane])) {
      const bool as_baseline =
          baseline_results != nullptr &&
          (result == baseline_results[lane] || (std::isnan(result) && std::isnan(baseline_results[lane])));
      special += as_baseline ? 0 : 1;
    } else if (rule.kind == standard_kind::mere_mare) {
      add_relative(actual, distance, exact);
    } else if (rule.kind == standard_kind::ratio) {
      // A baseline that is not finite here must not excuse anything.
      const double other = std::isfinite(baseline_results[lane]) ? std::abs(baseline_results[lane] - exact) : 0;
      for (const auto& [sums, apart] : {std::pair{&actual, distance}, std::pair{&baseline, other}}) {
        if (std::abs(exact) >= limits.small_value) add_relative(*sums, apart, exact);
        if (std::abs(exact) < limits.small_value && apart > limits.small_error) sums->small_wrong += 1;
      }
    } else {
      outside_tolerance += distance <= rule.atol + rule.rtol * std::abs(exact) ? 0 : 1;
      above_cap += distance > limits.cap && block.errors[lane] > 32 ? 1 : 0;
    }
  }
}

void standard_sums::merge(const standard_sums& other) {
  count += other.count;
  outside_tolerance += other.outside_tolerance;
  above_cap += other.above_cap;
  special += other.special;
  merge_relative(actual, other.actual);
  merge_relative(baseline, other.baseline);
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

}  // namespace ulpgate
