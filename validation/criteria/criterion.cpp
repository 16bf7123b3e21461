#include "validation/criteria/criterion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "validation/common/text.h"
#include "validation/criteria/contract.h"
#include "validation/files/names.h"
#include "validation/score/encoding.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

// A contract's counts are of distinct inputs, and a dump may repeat one. So a count that is not 0 becomes unlimited.
limit for_dump(const limit& of_model) {
  limit wider = of_model.for_device();
  const auto loosen = [](std::optional<std::uint64_t>& count) { count = count.value_or(0) != 0 ? any_count : count; };
  for (std::optional<std::uint64_t>& count : wider.counts.values) loosen(count);
  for (clause& each : wider.clauses) loosen(each.special_mismatches);
  return wider;
}

bool has_rounded_reference(const judged_subject& subject) {
  return !is_integer(subject.result) && !is_integer(subject.reference) && subject.reference != dtype::f64;
}

// By half a ULP of the reference. A limit of 0 asks for its very bits, and stays.
void allow_for_reference(accuracy& allowed, const judged_subject& subject) {
  const float_format own = format_of(subject.result);
  const float_format theirs = format_of(subject.reference);
  if (!has_rounded_reference(subject) || allowed.max_ulp.value_or(0) == 0) return;
  *allowed.max_ulp += std::ldexp(0.5, own.precision - theirs.precision);
  const double subnormal_rounding = std::ldexp(theirs.smallest_normal(), -theirs.precision);
  if (theirs.max_exponent < own.max_exponent)
    allowed.max_abs_error = std::max(allowed.max_abs_error.value_or(0), subnormal_rounding);
}

std::vector<accuracy> accuracies_of(const criterion_options& options, default_limit otherwise,
                                    const judged_subject& subject) {
  std::vector<accuracy> all;
  const auto in_ulps = [&](double most) {
    return subject.has_scale ? accuracy{.max_scaled_ulp = most} : accuracy{.max_ulp = most};
  };
  if (options.max_ulp) all.push_back(in_ulps(*options.max_ulp));
  const bool by_default = !options.max_ulp && !options.names_standard() && !options.by_contract;
  if (names_stepwise_rule(options.standard) || (by_default && otherwise == default_limit::stepwise))
    all.push_back({.stepwise = true});
  if (by_default && otherwise == default_limit::one_ulp) all.push_back(in_ulps(is_integer(subject.result) ? 0 : 1));
  for (accuracy& each : all) {
    each.max_abs_error = options.abs_error;
    allow_for_reference(each, subject);
  }
  return all;
}

}  // namespace

std::string criterion_options::text() const {
  std::string typed;
  for (const auto& [option, number] :
       {std::pair{"--max-ulp", max_ulp}, {"--abs-error", abs_error}, {"--rtol", rtol}, {"--atol", atol}}) {
    if (number) typed += fmt::format(" {} {}", option, *number);
  }
  if (!standard.empty()) typed += " --standard " + shell_word(standard);
  if (by_contract) typed += " --contract " + shell_word(by_contract->file.string());
  return typed;
}

bool names_stepwise_rule(std::string_view standard) {
  return folded(standard) == "stepwise" || folded(standard) == "default";
}

limit limit_of(const accuracy& allowed) {
  limit stated;
  if (allowed.is_stated()) stated.clauses = {{.allowed = allowed}};
  for (const outcome kind : declared_outcomes) stated.counts[kind] = any_count;
  return stated;
}

std::vector<limit> criterion::limits() const {
  std::vector<limit> all = own;
  if (by_contract) all.push_back(*by_contract);
  return all;
}

bool criterion::uses_stepwise_rule() const { return std::ranges::any_of(limits(), &limit::uses_stepwise_rule); }

std::string criterion::own_text() const {
  std::vector<std::string> parts;
  for (const limit& each : own) {
    if (each.clauses.empty()) continue;
    const accuracy& allowed = each.clauses[0].allowed;
    parts.push_back(allowed.stepwise ? allowed.text()
                    : allowed == accuracy{.max_ulp = 0}
                        ? "exact results"
                        : fmt::format("at most {} and no special mismatch", allowed.text()));
  }
  if (rounded_reference && !parts.empty() && parts.back() != "exact results")
    parts.back() += fmt::format(" (which allows for the rounding of a reference in {})", name_of(*rounded_reference));
  if (by_standard) parts.push_back(by_standard->title);
  return fmt::to_string(fmt::join(parts, ", and "));
}

criterion criterion_for(const criterion_options& options, default_limit otherwise, const judged_subject& subject) {
  criterion chosen;
  if (has_rounded_reference(subject)) chosen.rounded_reference = subject.reference;
  for (const accuracy& each : accuracies_of(options, otherwise, subject)) chosen.own.push_back(limit_of(each));
  if (options.abs_error && chosen.own.empty()) {
    throw usage_error("--abs-error widens --max-ulp or the default limit; {}",
                      options.by_contract ? "in a contract, write max_abs_error" : "a standard has its own tolerance");
  }
  if (names_stepwise_rule(options.standard) && (options.rtol || options.atol))
    throw usage_error("--rtol and --atol belong to the standard isclose, not to {}", options.standard);
  if (options.names_standard() && !names_stepwise_rule(options.standard)) {
    chosen.by_standard = standard_named(options.standard.empty() ? "isclose" : options.standard, subject.result,
                                        options.rtol, options.atol);
    if (is_integer(subject.result) && chosen.by_standard->kind != standard_kind::isclose) {
      chosen.by_standard.reset();  // CANN's standards want integers exact.
      chosen.own.push_back(limit_of({.max_ulp = 0}));
    } else if (chosen.own.empty()) {
      chosen.own.push_back(limit_of({}));
      chosen.own.back().counts[outcome::special_mismatch] = any_count;  // The standard judges them.
    }
  }
  if (options.by_contract) {
    const limit stated = options.by_contract->limit_of(subject.key);
    chosen.by_contract = subject.is_dump ? for_dump(stated) : stated;
  }
  return chosen;
}

}  // namespace ulpgate
