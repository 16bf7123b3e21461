#include "validation/operator/experiment/experiment.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/criteria/rules.h"
#include "validation/operator/experiment/cast_bias.h"
#include "validation/suite/suite.h"
#include "validation/sweep/digest.h"

namespace ulpgate {
namespace {

constexpr std::size_t most_noted_refusals = 3;

}  // namespace

experiment::experiment(tensor_subject& code, const input_space& inputs, const tensor_reference& exact,
                       const operator_options& given)
    : tested(code), space(inputs), reference(exact), options(given), notes(code.description().notes) {
  for (const host_tensor& input : tested.description().inputs) {
    if (const std::optional<value_range> range = space.range_of(input.name); range && !input.is_bool)
      notes.push_back(fmt::format("{} was tried only from {} to {}", input.name, range->low, range->high));
  }
  if (!options.has_reference()) return;
  for (const std::string& name : options.unscored) notes.push_back(fmt::format("the output {} was not scored", name));
}

bool experiment::try_to_run(tensor_call& call) {
  try {
    tested.run(call, {});
    return true;
  } catch (const refused_call& refusal) {
    if (!space.has_open_shapes()) throw;  // The user asked for these.
    if (++refusals_ <= most_noted_refusals) notes.emplace_back(refusal.what());
    return false;
  }
}

output_samples experiment::samples_for(const expected_output& expected, std::span<const dtype> inputs) const {
  const dtype result = tested.description().outputs[expected.position].type;
  return ulpgate::samples_for(expected,
                              rules_for(inputs, result, {.flush = options.flush, .saturate = options.saturate}));
}

cell_key experiment::key_of(std::size_t output) const {
  const subject_description& described = tested.description();
  cell_key key = described.key;
  if (described.outputs.size() > 1) key.variant = joined_variant(key.variant, described.outputs[output].name);
  return key;
}

criterion experiment::criterion_of(std::size_t output, const scoring_task& task) const {
  return criterion_for(options.limits, default_limit::stepwise,
                       {.key = key_of(output), .result = task.rules.result, .has_scale = task.scale != nullptr});
}

// Without a vector instruction on floats, the type is float: the scalar unit computes in it, and is not traced.
working_precision experiment::working() const {
  working_precision found{.rounds_floats = false};
  std::optional<dtype> widest_rounded;
  const auto precision = [](dtype type) { return format_of(type).precision; };
  for (const instruction& step : tested.trace().steps) {
    if (is_arithmetic(step.code) && !is_integer(step.type)) {
      found.type = std::ranges::min(found.type, step.type, {}, precision);
      found.rounds_floats = true;
    }
    // A value that is whole in float stays so on its way through half.
    if (step.code == opcode::cast && !is_integer(step.source) && (is_integer(step.type) || step.type == step.source))
      widest_rounded = std::ranges::max(widest_rounded.value_or(step.source), step.source, {}, precision);
  }
  found.rounded_from = widest_rounded.value_or(dtype::f32);
  return found;
}

std::vector<launch_variation> experiment::variations() const {
  std::vector<launch_variation> all;
  if (summary_of(*tested.description().arch, tested.trace()).uncertain_steps != 0)
    all = {{.perturbed = perturbation::down}, {.perturbed = perturbation::up}, {.perturbed = perturbation::at_random}};
  for (const narrowing_cast& cast : tested.trace().narrowing_casts) {
    if (is_directed(cast)) all.push_back({.nearest_cast_at = cast.site});
  }
  return all;
}

void experiment::add_to_digest(std::span<const std::byte> values) {
  inputs_digest_ = hash_bytes(values.data(), values.size(), inputs_digest_);
}

void experiment::describe(operator_record& record) const {
  record.notes = notes;
  if (refusals_ > most_noted_refusals)
    record.notes.push_back(
        fmt::format("{} refused too", counted(refusals_ - most_noted_refusals, "other shape") +
                                          (refusals_ - most_noted_refusals == 1 ? " was" : " were")));
  for (const narrowing_cast& cast : tested.trace().narrowing_casts) {
    if (!is_directed(cast)) record.notes.push_back(text_of(cast) + " rounds ties away from zero, and not to even");
  }
  tested.add_findings(record);
  operator_setup& setup = record.setup.emplace(operator_setup{options.deciding(), inputs_digest_});
  if (options.cores.empty()) setup.options.push_back(fmt::format("--cores {}", tested.description().cores));
  if (const std::optional<std::string> fingerprint = reference.fingerprint()) setup.options.push_back(*fingerprint);
}

}  // namespace ulpgate
