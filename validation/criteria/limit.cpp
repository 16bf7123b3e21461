#include "validation/criteria/limit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "validation/score/encoding.h"

namespace ulpgate {
namespace {

enum class overlap : std::uint8_t { none, part, whole };

overlap overlap_of(const scope& where, const scope& place) {
  overlap least = overlap::whole;
  for (const scope_key& key : scope_keys) {
    const value_range stated = where.*key.part;
    const value_range found = place.*key.part;
    if (stated.is_everything() || (stated.contains(found.low) && stated.contains(found.high))) continue;
    least = std::min(least, found.high >= stated.low && found.low <= stated.high ? overlap::part : overlap::none);
  }
  return least;
}

ruling at_most(value_range error, double most) {
  return error.high <= most ? ruling::admitted : error.low > most ? ruling::rejected : ruling::open;
}

ruling either(ruling a, ruling b) { return a == ruling::admitted || b == ruling::rejected ? a : b; }
ruling both(ruling a, ruling b) { return a == ruling::rejected || b == ruling::admitted ? a : b; }

}  // namespace

std::string scope::text() const {
  std::vector<std::string> parts;
  for (const scope_key& key : scope_keys) {
    const value_range stated = this->*key.part;
    if (!stated.is_everything()) parts.push_back(fmt::format("{} = [{}, {}]", key.name, stated.low, stated.high));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

void known_error::take(const element& scored, dtype result) {
  const double ulps = measurement::error_of(scored);
  const double exact = scored.exact_value();
  ulp = value_range::point(ulps);
  absolute =
      value_range::point(is_integer(result) || ulps == 0 ? ulps : std::abs(decode(result, scored.result).high - exact));
  place.result_magnitude = value_range::point(std::isnan(exact) ? HUGE_VAL : std::abs(exact));
}

ruling accuracy::rule_on(const known_error& error) const {
  ruling found = ruling::rejected;
  if (stepwise) {
    found = error.stepwise_ulp < 0
                ? ruling::open
                : either(at_most(error.ulp, error.stepwise_ulp), at_most(error.absolute, error.stepwise_absolute));
  } else if (max_ulp || max_scaled_ulp) {
    found = both(at_most(error.ulp, max_ulp.value_or(HUGE_VAL)),
                 at_most(error.scaled_ulp, max_scaled_ulp.value_or(HUGE_VAL)));
  }
  return max_abs_error ? either(found, at_most(error.absolute, *max_abs_error)) : found;
}

std::string accuracy::text() const {
  std::string text = stepwise ? "the stepwise rule" : max_ulp ? fmt::format("{} ULP", *max_ulp) : "";
  if (max_scaled_ulp) text += fmt::format("{}{} ULP of the scale", text.empty() ? "" : " and ", *max_scaled_ulp);
  if (max_abs_error) text += fmt::format("{}an absolute error of {}", text.empty() ? "" : " or ", *max_abs_error);
  return text;
}

bool limit::states_accuracy() const {
  return std::ranges::any_of(clauses, [](const clause& each) { return each.allowed.is_stated(); });
}

bool limit::uses_stepwise_rule() const {
  return std::ranges::any_of(clauses, [](const clause& each) { return each.allowed.stepwise; });
}

bool limit::uses_scale() const {
  return std::ranges::any_of(clauses, [](const clause& each) { return each.allowed.max_scaled_ulp.has_value(); });
}

const accuracy* limit::by_maxima() const {
  const accuracy* only = nullptr;
  for (const clause& each : clauses) {
    if (!each.where.is_everything() || each.allowed.stepwise || each.allowed.max_abs_error) return nullptr;
    if (each.allowed.is_stated()) only = &each.allowed;
  }
  return admits_device_band ? nullptr : only;
}

decision limit::decide(const known_error& error) const {
  if (clauses.size() == 1 && clauses[0].where.is_everything() && clauses[0].allowed.is_stated())
    return {clauses[0].allowed.rule_on(error), 0};  // The usual case, for each of billions of results.
  bool is_shared = false;                           // Several clauses may each cover a part of the results.
  for (std::size_t at = clauses.size(); at-- > 0;) {
    const overlap covered =
        clauses[at].allowed.is_stated() ? overlap_of(clauses[at].where, error.place) : overlap::none;
    if (covered == overlap::none) continue;
    const ruling verdict = clauses[at].allowed.rule_on(error);
    is_shared = is_shared || covered == overlap::part;
    if (is_shared && verdict != ruling::admitted) return {ruling::open, at};
    if (covered == overlap::whole) return {verdict, at};
  }
  return {is_shared ? ruling::open : ruling::rejected};
}

std::optional<std::size_t> limit::clause_for_mismatch(const scope& place) const {
  for (std::size_t at = clauses.size(); at-- > 0;) {
    if (clauses[at].special_mismatches && overlap_of(clauses[at].where, place) == overlap::whole) return at;
  }
  return {};
}

double limit::ulps_admitted_everywhere(double stepwise_ulp) const {
  double least = HUGE_VAL;
  bool covers_everything = false;
  for (const clause& each : clauses) {
    const accuracy& allowed = each.allowed;
    if (!allowed.is_stated()) continue;
    covers_everything = covers_everything || each.where.is_everything();
    least = std::min(least, allowed.stepwise ? stepwise_ulp : allowed.max_scaled_ulp ? 0 : allowed.max_ulp.value_or(0));
  }
  return covers_everything ? least : -1;
}

std::string limit::identity() const {
  std::vector<std::string> parts;
  for (const clause& each : clauses) {
    const std::string mismatches = each.special_mismatches ? "+special_mismatches" : "";
    parts.push_back(each.allowed.text() + mismatches + (each.where.is_everything() ? "" : " for " + each.where.text()));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string limit::text() const {
  if (!title.empty()) return title;
  std::vector<std::string> parts;
  for (const clause& each : clauses) {
    if (!each.allowed.is_stated()) continue;
    const bool is_rounded = each.allowed == accuracy{.max_ulp = 0.5} && allowed(outcome::misrounded) == 0;
    const std::string stated = each.allowed == accuracy{.max_ulp = 0} ? "exact"
                               : is_rounded                           ? "correctly rounded"
                                                                      : each.allowed.text();
    parts.push_back(each.where.is_everything() ? stated : fmt::format("{} for {}", stated, each.where.text()));
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, "; "));
}

void limit::admit_abs_error(double most) {
  for (clause& each : clauses) {
    if (each.allowed.is_stated()) each.allowed.max_abs_error = std::max(each.allowed.max_abs_error.value_or(0), most);
  }
  counts[outcome::misrounded].reset();
}

limit limit::for_device() const {
  limit wider = *this;
  for (clause& each : wider.clauses) {
    if (!each.device_ulp) continue;
    each.allowed.max_ulp = each.device_ulp;
    wider.counts[outcome::misrounded].reset();
  }
  return wider;
}

}  // namespace ulpgate
