#include "validation/cli/kernel_advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/criteria/advice.h"
#include "validation/operator/measure_operator.h"
#include "validation/score/encoding.h"

namespace ulpgate::cli {
namespace {

std::vector<judged_cell> judged_cells(const results& run, const operator_options& options) {
  std::vector<judged_cell> cells;
  for (const cell& one : run.cells) {
    cells.push_back(
        {one,
         criterion_for(options.limits, default_limit::stepwise,
                       {.key = one.key, .result = one.result, .has_scale = one.measured.worst_scaled.has_value()})});
  }
  return cells;
}

bool has_objection(const results& run) {
  return std::ranges::any_of(run.cells, [](const cell& one) { return !one.record.value().objections.empty(); });
}

// No limit accepts these.
bool is_broken(const results& run) {
  return std::ranges::any_of(
      run.cells, [](const cell& one) { return one.was_stopped() || !one.record.value().unwritten.empty(); });
}

// Of the only input, or else of the inputs' magnitudes.
value_range domain_of(const results& run, const operator_options& options) {
  double largest = 0;
  for (const cell& one : run.cells)
    largest = std::max(largest, decode(one.input_type(0), highest_bits(one.input_type(0))).high);
  const cell& first = run.cells.front();
  if (first.inputs.size() > 1) return {0, rounded_down(largest)};
  return options.range_for(first.inputs[0].name).value_or(value_range{-rounded_down(largest), rounded_down(largest)});
}

// A range has other samples than the whole, so it is advised only once a run in it has passed.
std::optional<std::string> tried_range(const results& failed, operator_options options, double least_everyday_share) {
  constexpr int most_tries = 5;
  std::optional<input_spans> failing = failing_inputs(judged_cells(failed, options));
  if (!failing || !options.inputs.empty()) return {};
  const std::vector<named_input>& inputs = failed.cells.front().inputs;
  const value_range domain = domain_of(failed, options);
  const bool is_named = options.ranges.unnamed().size() != options.ranges.values().size();
  const named_option<value_range> given_ranges = options.ranges;
  options.saves.clear();
  options.shrinks_failures = false;
  for (int tries = 0; tries < most_tries; ++tries) {
    // Sampled failures lie some way inside the region that fails, the more so with several inputs.
    const double margin = inputs.size() > 1 ? std::pow(4, tries + 1) : std::pow(1.1, tries * tries);
    const std::optional<passing_range> passing = range_avoiding(*failing, domain, margin);
    if (!passing || passing->everyday_share < least_everyday_share || (inputs.size() > 1 && passing->inputs.low != 0))
      return {};
    const auto [low, high] = passing->inputs;
    const std::string range = fmt::format("{}{},{}", is_named && inputs.size() == 1 ? inputs[0].name + "=" : "",
                                          inputs.size() > 1 ? -high : low, high);
    std::string advised = "--range " + range;
    if (std::ranges::all_of(failed.cells, &cell::exhaustive)) return advised;
    options.ranges = given_ranges;
    options.ranges.add(range);
    const results again = measure_operator(options);
    if (is_broken(again)) return {};
    if (!has_objection(again)) return advised;
    failing->merge(failing_inputs(judged_cells(again, options)).value_or(input_spans{}));
  }
  return {};
}

}  // namespace

std::string advice_on(const results& run, const operator_options& options) {
  if (!has_objection(run) || is_broken(run)) return "";
  advice offered = advice_for(judged_cells(run, options), options.limits);
  if (offered.replaces_standard || options.limits.by_contract) return offered.text();
  // Beside another option, a range is worth naming only if it gives up next to no everyday value.
  if (const std::optional<std::string> range = tried_range(run, options, offered.options.empty() ? 0.4 : 0.9)) {
    offered.options.push_back(*range);
    offered.contract.clear();
  }
  return offered.text();
}

}  // namespace ulpgate::cli
