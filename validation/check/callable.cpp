// The compiled side of <ulpgate/validation.h>.
#include <fmt/format.h>

#include "impl/numeric/float_environment.h"
#include "ulpgate/validation.h"
#include "validation/criteria/assessor.h"
#include "validation/criteria/objections.h"
#include "validation/criteria/rules.h"
#include "validation/files/cell_text.h"
#include "validation/sweep/inputs.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

std::string objections_text(const cell& measured, const limit& allowed) {
  const default_float_environment environment;
  std::string text;
  for (const objection& each : objections_to(measured, allowed))
    text += fmt::format("\n  {}{}{}", each.cause, each.input.empty() ? "" : ": ", each.input);
  return text;
}

}  // namespace

cell measure_erased(const erased_function& function, dtype type, std::size_t arity, const std::string& formula,
                    const measure_options& options) {
  const default_float_environment environment;
  std::vector<std::string> variables = options.variables;
  for (std::size_t at = 0; options.variables.empty() && at < arity; ++at)
    variables.emplace_back(1, arity == 1 ? 'x' : static_cast<char>('a' + at));
  if (variables.size() != arity)
    throw usage_error("the function takes {}, and {} are named", counted(arity, "input"), variables.size());
  const scoring_task task{std::vector(arity, type),
                          rules_for(std::array{type}, type, {.flush = options.flush, .saturate = options.saturate}),
                          std::make_shared<reference::formula>(formula, variables)};

  const bool full = options.depth == depth::full;
  cell measured{.key = {.op = formula, .dtype = name_of(type)},
                .exhaustive = arity == 1 && (full || type != dtype::f32),
                .can_be_exhaustive = arity == 1,
                .result = type,
                .reference = formula};
  for (const std::string& name : variables) measured.inputs.push_back({name, type});
  const auto samples = std::make_shared<input_table>(task.inputs);
  if (!measured.exhaustive) {
    add_crossed_specials(*samples);
    arity == 1 ? add_every_binade(*samples, 256) : add_random_rows(*samples, full ? 1 << 22 : 1 << 16, 0);
    if (arity == 1) samples->sort_distinct();
  }
  const subject compute = [&](std::uint64_t, std::size_t count, std::span<const void* const> inputs, void* results) {
    function(count, inputs, results);
  };
  measured.measured =
      sweep_against(options.stepwise ? std::vector{limit_of({.stepwise = true})} : std::vector<limit>(), {{type}}, task,
                    measured.exhaustive ? every_input(type) : inputs_from(samples), compute, {options.threads});
  return measured;
}

std::string objection_to(const cell& measured, double max_ulp) {
  if (!(max_ulp >= 0)) throw usage_error("a limit must be a number of ULPs, not below 0");
  return objections_text(measured, limit_of({.max_ulp = max_ulp}));
}

std::string objection_to_rounding(const cell& measured) {
  limit allowed = limit_of({.max_ulp = 0.5});
  allowed.counts[outcome::misrounded] = 0;
  return objections_text(measured, allowed);
}

std::string objection_to_steps(const cell& measured) {
  const limit allowed = limit_of({.stepwise = true});
  if (measured.measured.assessment_of(allowed.identity()) == nullptr)
    throw usage_error("the stepwise rule needs a cell that was measured with {{.stepwise = true}}");
  return objections_text(measured, allowed);
}

std::string summary_of(const cell& measured) {
  const default_float_environment environment;
  const measurement& found = measured.measured;
  if (found.scored() == 0)
    return fmt::format("no finite result among {}; {}", grouped(found.count), counts_text(found));
  const std::string others = counts_text(found);
  return fmt::format("max {:.6f} ULP, {} of {} misrounded{}{}{}", found.max_ulp(),
                     grouped(found.counts[outcome::misrounded]), grouped(found.count), others.empty() ? "" : "; ",
                     others, found.worst ? "; " + describe(measured, *found.worst) : "");
}

}  // namespace ulpgate
