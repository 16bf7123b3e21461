#include "validation/files/cell_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "validation/score/units.h"

namespace ulpgate {

std::string value_text(dtype type, std::uint64_t bits) {
  return fmt::format("{} ({})", decimal_of(type, bits), hex_of(type, bits));
}

std::string inputs_text(const cell& one, const element& found) {
  constexpr std::size_t longest_listed = 3;
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < found.inputs.size(); ++at) {
    const std::string value = value_text(one.input_type(at), found.inputs[at]);
    parts.push_back(one.is_series || at >= one.inputs.size() ? value : one.inputs[at].name + " = " + value);
  }
  if (one.is_series && parts.size() > longest_listed) return found.note;
  if (one.record && !one.has_formula()) return found.note;
  return fmt::format("{}{}", fmt::join(parts, ", "), one.record && !found.note.empty() ? ", " + found.note + "," : "");
}

std::string describe(const cell& one, const element& found) {
  return fmt::format("{} gives {}; exact {}", inputs_text(one, found), value_text(one.result, found.result),
                     found.exact);
}

std::string counts_text(const measurement& measured) {
  std::vector<std::string> parts;
  for (const outcome kind : counted_outcomes) {
    if (kind != outcome::misrounded && measured.counts[kind] != 0)
      parts.push_back(fmt::format("{} {}", name_of(kind), grouped(measured.counts[kind])));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string spans_text(const cell& one, const input_spans& where) {
  constexpr std::size_t most_listed = 3;
  if (!one.has_formula() || where.empty()) return "";
  std::vector<std::string> parts;
  for (const value_range span : where.spans.size() > most_listed ? std::vector{where.hull()} : where.spans) {
    parts.push_back(span.low == span.high
                        ? fmt::format("= {:.5g}", span.low)
                        : fmt::format("from {:.4g} to {:.4g}", rounded_down(span.low, 4), rounded_up(span.high, 4)));
  }
  if (where.has_nan) parts.emplace_back("= nan");
  const bool is_single = one.inputs.size() == 1 && !one.is_series;
  return fmt::format("for {} {}", is_single ? one.inputs[0].name : "a largest input magnitude",
                     fmt::join(parts, " and "));
}

accuracy_summary summarise(const measurement& measured, dtype result) {
  if (measured.worst_scaled) return {measured.max_scaled_ulp()};
  const error_regions& regions = measured.regions;
  const bool has_lost_all = !regions.far_off.empty() && regions.far_off.max_ulp >= total_loss_ulps(result);
  if (regions.underflowing.empty() && !has_lost_all) return {measured.max_ulp()};
  error_region corner = regions.underflowing;
  if (has_lost_all) corner.merge(regions.far_off);
  const double approximate =
      has_lost_all ? regions.ordinary_ulp : std::max(regions.ordinary_ulp, regions.far_off.max_ulp);
  // Underflow that costs about as many digits as rounding does elsewhere is no corner.
  if (measured.max_ulp() <= 2 * approximate) return {measured.max_ulp()};
  return {rounded_up(approximate), corner};
}

std::string accuracy_text(const cell& one) {
  const measurement& measured = one.measured;
  if (measured.scored() == 0) return "no finite result";
  const accuracy_summary summary = summarise(measured, one.result);
  if (summary.ulps == 0 && summary.corner.empty()) return "exact";
  std::string text = fmt::format("at most {} ULP{}", ulps(summary.ulps), measured.worst_scaled ? " of the scale" : "");
  if (summary.corner.empty()) return text;
  const std::string absolute = fmt::format("absolute error at most {:.3g}", rounded_up(summary.corner.max_abs_error));
  if (one.has_formula() && one.inputs.size() == 1)
    return fmt::format("{}, except {}: {}", text, spans_text(one, summary.corner.inputs), absolute);
  // Several inputs can cancel at any size.
  const bool is_small = summary.corner.max_abs_error < 1;
  return fmt::format("{}, except for some results: {}", text,
                     is_small ? absolute : fmt::format("up to {} ULP", ulps(measured.max_ulp())));
}

}  // namespace ulpgate
