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
  covered.leave_out(space.has_open_shapes() ? "larger shapes" : "other shapes");
  for (const special_kind kind : options.left_out) {
    if (row_of(kind).is_value && reference.is_elementwise())
      throw usage_error("--leave-out {}: a formula gives every value a meaning; narrow the inputs with --range",
                        row_of(kind).name);
    covered.leave_out(fmt::format("{}, as asked", row_of(kind).name));
  }
  for (const host_tensor& input : tested.description().inputs) {
    if (const std::optional<value_range> range = space.range_of(input.name); range && !input.is_bool)
      notes.push_back(fmt::format("{} was tried only from {} to {}", input.name, range->low, range->high));
  }
  if (!options.has_reference()) return;
  for (const std::string& name : options.unscored) notes.push_back(fmt::format("the output {} was not scored", name));
}

void experiment::cover(const tensor_call& call) {
  const auto weight = [&](const host_tensor& tensor) {
    return std::pair(std::ranges::count(tested.description().derived_inputs, tensor.name) == 0, tensor.elements());
  };
  const host_tensor& largest = *std::ranges::max_element(call.inputs.empty() ? call.outputs : call.inputs, {}, weight);
  covered.ranks.insert(largest.shape.value().size());
  covered.cores.insert(call.cores);
  covered.most_elements = std::max(covered.most_elements, largest.elements());
  for (const host_tensor& input : call.inputs)
    covered.has_broadcasts = covered.has_broadcasts ||
                             (reference.is_elementwise() && input.elements() < largest.elements() && !input.is_scalar);
}

void experiment::add_fault(const tensor_call& call, const kernel_fault& fault) {
  if (!first_fault) first_fault = {fault.what(), call.without_results()};
  faulted_shapes_.insert(call.text());
}

void experiment::run(tensor_call& call, const launch_variation& variation) {
  try {
    tested.run(call, variation);
    cover(call);
  } catch (const kernel_fault& fault) {
    add_fault(call, fault);
    throw;
  }
}

bool experiment::try_to_run(tensor_call& call) {
  try {
    run(call, {});
    return true;
  } catch (const kernel_fault&) {
    return false;
  } catch (const refused_call& refusal) {
    if (!space.has_open_shapes() && !has_empty_input(call)) throw;  // The user asked for these.
    refusals.emplace_back(refusal.what());
    return false;
  }
}

output_samples experiment::samples_for(const expected_output& expected, std::span<const dtype> inputs) const {
  const dtype result = tested.description().outputs[expected.position].type;
  return ulpgate::samples_for(expected,
                              rules_for(inputs, result, {.flush = options.flush, .saturate = options.saturate}));
}

output_samples experiment::samples_for(const expected_output& expected, const tensor_call& call) const {
  std::vector<dtype> types;
  for (const host_tensor& input : call.inputs) types.push_back(input.type);
  return samples_for(expected, types);
}

cell_key experiment::key_of(std::size_t output) const {
  const subject_description& described = tested.description();
  cell_key key = described.key;
  if (described.outputs.size() > 1) key.variant = joined_variant(key.variant, described.outputs[output].name);
  return key;
}

criterion experiment::criterion_of(std::size_t output, const scoring_task& task) const {
  return criterion_for(options.limits, default_limit::stepwise,
                       {.key = key_of(output),
                        .result = task.rules.result,
                        .has_scale = task.scale != nullptr,
                        .reference = task.reference->text() == given_values_name ? task.inputs[0] : dtype::f64});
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
  const std::size_t noted = std::min(refusals.size(), most_noted_refusals);
  std::ranges::copy(std::span(refusals).first(noted), std::back_inserter(record.notes));
  if (const std::size_t rest = refusals.size() - noted; rest != 0)
    record.notes.push_back(fmt::format("{} {} refused too", counted(rest, "other shape"), rest == 1 ? "was" : "were"));
  for (const narrowing_cast& cast : tested.trace().narrowing_casts) {
    if (!is_directed(cast)) record.notes.push_back(text_of(cast) + " rounds ties away from zero, and not to even");
  }
  if (first_fault) record.fault = first_fault->message;
  if (faulted_shapes_.size() > 1)
    record.notes.push_back(
        fmt::format("{} faulted, and only the first is shown", counted(faulted_shapes_.size(), "shape")));
  tested.add_findings(record);
  record.covered = covered;
  operator_setup& setup = record.setup.emplace(operator_setup{options.deciding(), inputs_digest_});
  if (options.cores.empty()) setup.options.push_back(fmt::format("--cores {}", tested.description().cores));
  if (const std::optional<std::string> fingerprint = reference.fingerprint()) setup.options.push_back(*fingerprint);
}

}  // namespace ulpgate
