#include "validation/criteria/by_binades.h"

#include <algorithm>

#include "validation/score/encoding.h"
#include "validation/score/scored_batch.h"

namespace ulpgate {
namespace {

// A binade's maximum is stored in three digits.
double upper_bound_of(double stored) { return stored * 1.006 + 0.001; }

// Null for several inputs, and for a formula with an operator's attributes, whose values are not stored.
std::optional<reference::formula> only_input_formula(const cell& one) {
  try {
    if (one.inputs.size() == 1) return reference::formula(one.reference, {one.inputs[0].name});
  } catch (const reference::formula_error&) {
  }
  return {};
}

std::vector<known_error> bounds_by_binade(const cell& one, const known_error& whole) {
  const std::optional<reference::formula> definition = only_input_formula(one);
  const int lowest = -format_of(one.input_type(0)).max_exponent;
  std::vector<known_error> parts;
  const auto add = [&](value_range inputs, double ulps) {
    known_error& part = parts.emplace_back(whole);
    part.place.input = inputs;
    part.place.input_magnitude = {inputs.magnitudes().low,
                                  one.inputs.size() == 1 ? inputs.magnitudes().high : HUGE_VAL};
    part.ulp.high = std::min(whole.ulp.high, ulps);
    if (!definition || !std::isfinite(inputs.low)) return;
    part.place.result_magnitude = exact_magnitude_over(*definition, inputs);
    part.absolute.high = abs_error_bound(one.result, part.ulp.high, part.place.result_magnitude);
  };
  for (const binade_run& run : binade_runs(one)) {
    for (int exponent = run.first; exponent <= run.last; ++exponent) {
      const double low = exponent == lowest ? 0 : std::ldexp(1, exponent);
      const double high = std::nextafter(std::ldexp(2, exponent), 0);
      add(run.negative ? value_range{-high, -low} : value_range{low, high}, upper_bound_of(run.error));
    }
  }
  // No binade records the errors at infinite and NaN inputs, so they have no bound.
  for (const double special : {-HUGE_VAL, HUGE_VAL, std::nan("")}) add(value_range::point(special), HUGE_VAL);
  parts.back().place.input_magnitude = value_range::point(HUGE_VAL);
  return parts;
}

}  // namespace

bool has_ranges_for_mismatches(const limit& allowed) {
  return std::ranges::any_of(allowed.clauses, [](const clause& each) { return each.special_mismatches.has_value(); });
}

decision decide_by_binades(const cell& one, const limit& allowed) {
  const measurement& measured = one.measured;
  const known_error whole{.ulp = {0, measured.max_ulp()},
                          .scaled_ulp = {0, measured.worst_scaled ? measured.max_scaled_ulp() : HUGE_VAL},
                          .absolute = {0, measured.max_ulp() == 0 ? 0 : HUGE_VAL}};
  if (measured.worst && !one.is_series) {
    known_error worst = whole;
    worst.place.input = value_range::point(decode(one.input_type(0), measured.worst->inputs.at(0)).high);
    if (one.inputs.size() == 1 && !std::isnan(worst.place.input.low))
      worst.place.input_magnitude = worst.place.input.magnitudes();
    worst.take(*measured.worst, one.result);
    if (const decision decided = allowed.decide(worst); decided.verdict == ruling::rejected) return decided;
  }
  if (measured.counts[outcome::special_mismatch] != 0 && has_ranges_for_mismatches(allowed)) return {ruling::open};
  const auto is_admitted = [&](const known_error& error) { return allowed.decide(error).verdict == ruling::admitted; };
  const bool has_binades = !one.is_series && !binade_runs(one).empty();
  const bool holds =
      is_admitted(whole) || (has_binades && std::ranges::all_of(bounds_by_binade(one, whole), is_admitted));
  return {holds ? ruling::admitted : ruling::open};
}

}  // namespace ulpgate
