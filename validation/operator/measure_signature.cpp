#include "validation/operator/measure_signature.h"

#include "validation/operator/experiment/saving.h"
#include "validation/operator/experiment/scoring.h"
#include "validation/operator/failures/smallest_failure.h"
#include "validation/operator/layouts/launcher.h"
#include "validation/operator/references/cpp_reference.h"
#include "validation/operator/references/python_reference.h"
#include "validation/operator/references/reference_set.h"
#include "validation/operator/sampling/elementwise.h"
#include "validation/operator/sampling/whole_tensors.h"
#include "validation/operator/search/lowest_rank.h"

namespace ulpgate {
namespace {

std::unique_ptr<tensor_reference> reference_program(const shared_tools& tools, const signature& op,
                                                    const subject_description& described,
                                                    const operator_options& options) {
  if (options.reference_file)
    return std::make_unique<cpp_reference>(tools.builds, *options.reference_file, described.attributes);
  if (tools.python == nullptr) return nullptr;
  std::vector<python_parameter> inputs;
  for (const parameter& each : op.inputs)
    inputs.push_back({.count = each.tensors.size(), .is_list = each.definition->presence == ops::DYNAMIC});
  json attributes = json::object();
  for (const auto& attribute : op.attributes)
    std::visit([&](const auto& value) { attributes[attribute.first] = value; }, attribute.second);
  return std::make_unique<python_reference>(*tools.python, options, std::move(inputs), std::move(attributes));
}

// Calls `work`, and notes in the record if the kernel faults or needs what the model lacks.
void recording_stops(operator_record& record, const std::function<void()>& work) {
  try {
    work();
  } catch (const kernel_fault& fault) {
    record.fault = fault.what();
  } catch (const unsupported_error& error) {
    record.unsupported = error.what();
  }
}

void sample(experiment& trial, std::vector<output_samples>& samples) {
  if (!is_elementwise(trial)) return sample_tensors(trial, samples);
  try {
    sample_elements(trial, samples);
  } catch (const kernel_fault&) {
    if (!samples.empty() || !trial.space.has_open_shapes()) throw;
    // The long launches fault, and other shapes may still be scored.
    sample_tensors(trial, samples);
  }
}

// What came before a fault is still scored. A sweep of every input runs while it is scored, and may fault too.
std::vector<cell> measure(experiment& trial, cell blank) {
  operator_record& record = blank.record.value();
  std::vector<output_samples> samples;
  recording_stops(record, [&] {
    if (!trial.options.saves.empty()) save_outputs(trial);
    if (trial.options.has_reference()) sample(trial, samples);
  });
  std::vector<cell> cells;
  if (record.unsupported.empty()) {
    recording_stops(record, [&] {
      for (const output_samples& each : samples) cells.push_back(score_output(trial, each, record));
    });
  }
  const bool is_scored = !cells.empty() && cells.size() == samples.size();
  if (!is_scored) {
    trial.describe(record);
    cells = {blank};
  }
  for (std::size_t at = 0; at < cells.size() && trial.options.has_reference(); ++at)
    cells[at].record.value().smallest_failure = smallest_failure(trial, cells[at], is_scored ? &samples[at] : nullptr);
  return cells;
}

}  // namespace

cell blank_cell(const signature& op, const operator_options& options) {
  operator_record record{.command = options.command_for(op.key), .names = tensor_names(op.inputs)};
  std::ranges::copy(tensor_names(op.outputs), std::back_inserter(record.names));
  for (const auto* parameters : {&op.inputs, &op.outputs}) {
    for (const parameter& each : *parameters) {
      if (std::ranges::count(record.names, each.definition->name) == 0) record.names.push_back(each.definition->name);
    }
  }
  for (const auto& attribute : op.attributes) record.names.push_back(attribute.first);
  std::ranges::copy(options.all_cases, std::back_inserter(record.names));
  return {.key = op.key, .inputs = {{"x", dtype::f32}}, .record = record};
}

std::vector<cell> measure_signature(const shared_tools& tools, const signature& op, const operator_options& options,
                                    const std::optional<known_crash>& crash) {
  cell blank = blank_cell(op, options);
  std::optional<launcher> tested;
  recording_stops(blank.record.value(), [&] { tested.emplace(tools.builds, op, options); });
  if (!tested) return {blank};

  const subject_description& described = tested->description();
  input_space space(described, options);
  const reference_set references(described, options, space.constants(),
                                 reference_program(tools, op, described, options));
  rehearsed_subject rehearsed(*tested, crash.value_or(known_crash{}));
  experiment trial(crash ? static_cast<tensor_subject&>(rehearsed) : *tested, space, references, options);
  if (options.has_reference()) space.start_at_rank(lowest_meant_rank(trial));
  return measure(trial, std::move(blank));
}

}  // namespace ulpgate
