#include "validation/criteria/advice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/files/cell_text.h"
#include "validation/score/units.h"

namespace ulpgate {
namespace {

constexpr value_range everyday_values{-5, 5};

template <class Visit>
void for_each_assessment(const judged_cell& one, Visit visit) {
  for (const limit& own : one.held_to.own) {
    if (const assessment* found = one.measured.measured.assessment_of(own.identity())) visit(*found);
  }
}

std::vector<breach> breaches_of(const judged_cell& one) {
  std::vector<breach> all;
  for_each_assessment(one,
                      [&](const assessment& found) { std::ranges::copy(found.breaches, std::back_inserter(all)); });
  return all;
}

bool has_biased_cast(const judged_cell& one) {
  bool any = false;
  for_each_assessment(one, [&](const assessment& found) { any = any || !found.biased_casts.empty(); });
  return any;
}

std::string table(const cell& one, const std::string& keys) {
  const cell_key& key = one.key;
  const std::string names = one.record
                                ? fmt::format("op = {}\nvariant = {}\ndtype = {}\narch = {}\n", in_quotes(key.op),
                                              in_quotes(key.variant), in_quotes(key.dtype), key.arch)
                                : "";
  return fmt::format("[[limit]]\n{}{}reason = \"Say why this is acceptable.\"\n", names, keys);
}

std::string scope_key_for(const cell& one, const input_spans& where) {
  if (!one.has_formula() || where.has_nan) return "";
  return fmt::format("{} = [{}, {}]\n", one.inputs.size() == 1 ? "range" : "input_magnitude",
                     rounded_down(where.hull().low, 4), rounded_up(where.hull().high, 4));
}

// The stepwise rule, with an exception for each breach.
std::vector<std::string> exceptions_to_rule(std::span<const judged_cell> cells, const criterion_options& given) {
  const auto rule_with = [](std::optional<double> abs_error) {
    return "standard = \"stepwise\"\n" + (abs_error ? fmt::format("max_abs_error = {}\n", *abs_error) : "");
  };
  const cell& first = cells.front().measured;
  std::vector<std::string> tables{fmt::format("[[limit]]\n{}{}reason = \"The rule for all other results.\"\n",
                                              first.record ? fmt::format("op = {}\n", in_quotes(first.key.op)) : "",
                                              rule_with(given.abs_error))};
  for (const judged_cell& one : cells) {
    for (const breach& found : breaches_of(one)) {
      tables.push_back(table(one.measured, scope_key_for(one.measured, found.inputs) +
                                               (found.kind == breach_kind::inaccurate
                                                    ? rule_with(rounded_up(found.max_abs_error))
                                                    : fmt::format("special_mismatches = {}\n", found.count))));
    }
  }
  return tables;
}

std::string table_of_figures(const cell& one) {
  const accuracy_summary summary = summarise(one.measured, one.result);
  std::string keys =
      fmt::format("{} = {}\n", one.measured.worst_scaled ? "max_scaled_ulp" : "max_ulp", rounded_up(summary.ulps));
  if (!summary.corner.empty()) keys += fmt::format("max_abs_error = {}\n", rounded_up(summary.corner.max_abs_error));
  for (const outcome kind : counted_outcomes) {
    if (kind != outcome::misrounded && one.measured.counts[kind] != 0)
      keys += fmt::format("{} = {}\n", name_of(kind), one.measured.counts[kind]);
  }
  return table(one, keys);
}

// What the cells' errors amount to, over all of them.
struct needs {
  double breach_abs_error = 0;  // Admits the breaches, beside the present limit.
  double ulps = 0;              // This limit, with the absolute error below, admits every result.
  double corner_abs_error = 0;
  bool keeps_digits = true;
  bool has_mismatch = false;
  bool has_biased_cast = false;

  void add(const judged_cell& one) {
    const cell& measured = one.measured;
    for (const breach& found : breaches_of(one)) breach_abs_error = std::max(breach_abs_error, found.max_abs_error);
    const accuracy_summary summary = summarise(measured.measured, measured.result);
    ulps = std::max(ulps, summary.ulps);
    corner_abs_error = std::max(corner_abs_error, summary.corner.max_abs_error);
    keeps_digits = keeps_digits && (is_integer(measured.result) || summary.ulps < total_loss_ulps(measured.result));
    has_mismatch = has_mismatch || measured.measured.counts[outcome::special_mismatch] != 0;
    has_biased_cast = has_biased_cast || ulpgate::has_biased_cast(one);
  }
};

}  // namespace

std::string advice::text() const {
  std::string text;
  if (!options.empty())
    text = fmt::format("To accept these results, {} {}\n", replaces_standard ? "replace the standard by" : "add",
                       fmt::join(options, " or "));
  if (!contract.empty())
    text += fmt::format(
        "To accept these results, save this as a file, and give it with --contract in place of any limit:\n\n{}\n",
        contract);
  return text;
}

advice advice_for(std::span<const judged_cell> cells, const criterion_options& given) {
  needs needed;
  for (const judged_cell& one : cells) {
    const measurement& measured = one.measured.measured;
    if (measured.scored() == 0 || measured.counts[outcome::undecided] != 0) return {};
    needed.add(one);
  }
  advice offered{.replaces_standard = given.names_standard() && !names_stepwise_rule(given.standard)};
  // An absolute error of 1 or more is never offered, since it would excuse everyday results too.
  const bool is_widened = needed.breach_abs_error < 1 && !needed.has_biased_cast && !offered.replaces_standard;
  if (!needed.has_mismatch && is_widened)
    offered.options.push_back(fmt::format("--abs-error {}", rounded_up(needed.breach_abs_error)));
  const bool says_more = !is_widened || needed.corner_abs_error < needed.breach_abs_error / 2;
  if (!needed.has_mismatch && needed.keeps_digits && needed.corner_abs_error < 1 && says_more &&
      !names_stepwise_rule(given.standard)) {
    offered.options.push_back(fmt::format(
        "--max-ulp {}{}", rounded_up(needed.ulps),
        needed.corner_abs_error == 0 ? "" : fmt::format(" --abs-error {}", rounded_up(needed.corner_abs_error))));
  }
  if (!offered.options.empty()) return offered;

  const std::vector<limit>& own = cells.front().held_to.own;
  std::vector<std::string> tables;
  if (own.size() == 1 && own[0].uses_stepwise_rule() && !needed.has_biased_cast) {
    tables = exceptions_to_rule(cells, given);
  } else {
    for (const judged_cell& one : cells) tables.push_back(table_of_figures(one.measured));
  }
  offered.contract = fmt::to_string(fmt::join(tables, "\n"));
  return offered;
}

std::optional<input_spans> failing_inputs(std::span<const judged_cell> cells) {
  input_spans all;
  for (const judged_cell& one : cells) {
    if (!one.measured.has_formula() || has_biased_cast(one)) return {};
    for (const breach& found : breaches_of(one)) all.merge(found.inputs);
  }
  return all.empty() ? std::nullopt : std::optional(all);
}

std::optional<passing_range> range_avoiding(const input_spans& failing, value_range domain, double margin) {
  const auto shared = [](value_range a, value_range b) {
    return value_range{std::max(a.low, b.low), std::min(a.high, b.high)};
  };
  const auto length = [](value_range range) { return std::max(std::asinh(range.high) - std::asinh(range.low), 0.0); };
  const value_range everyday = length(shared(domain, everyday_values)) > 0 ? shared(domain, everyday_values) : domain;
  const auto above = [margin](double input) {
    return rounded_up(
        std::max(input == 0 ? 0x1p-150 : std::nextafter(input, HUGE_VAL), input < 0 ? input / margin : input * margin));
  };
  std::optional<passing_range> best;
  for (std::size_t at = 0; at <= failing.spans.size(); ++at) {
    value_range gap = domain;
    if (at != 0) gap.low = std::max(gap.low, above(failing.spans[at - 1].high));
    if (at != failing.spans.size()) gap.high = std::min(gap.high, -above(-failing.spans[at].low));
    const double share = length(shared(gap, everyday)) / length(everyday);
    if (share > (best ? best->everyday_share : 0)) best = {gap, share};
  }
  return best;
}

}  // namespace ulpgate
