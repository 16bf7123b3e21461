#include "validation/operator/measure_signature.h"

#include "validation/files/names.h"
#include "validation/operator/experiment/scoring.h"

namespace ulpgate {

cell blank_cell(const signature& op, const operator_options& options) {
  cell_key rerun = op.key;
  for (const std::string& chip : options.filter.archs)
    rerun.arch = &architecture_named(chip) == op.arch ? chip : rerun.arch;
  operator_record record{.command = options.command_for(rerun), .names = tensor_names(op.inputs)};
  std::ranges::copy(tensor_names(op.outputs), std::back_inserter(record.names));
  for (const auto* parameters : {&op.inputs, &op.outputs}) {
    for (const parameter& each : *parameters) {
      if (std::ranges::count(record.names, each.definition->name) == 0) record.names.push_back(each.definition->name);
    }
  }
  for (const auto& attribute : op.attributes) record.names.push_back(attribute.first);
  return {.key = op.key, .inputs = {{"x", dtype::f32}}, .record = record};
}

std::vector<cell> measure_signature(const compiler& tools, const signature& op, const operator_options& options) {
  cell blank = blank_cell(op, options);
  operator_record& record = blank.record.value();
  std::optional<launcher> runner;
  std::optional<experiment> plan;
  try {
    plan.emplace(op, options, runner.emplace(tools, op, options));
    std::vector<output_samples> samples;
    try {
      if (!options.saves.empty()) save_outputs(*plan);
      if (options.has_reference())
        is_elementwise(*plan) ? sample_elements(*plan, samples) : sample_tensors(*plan, tools, samples);
    } catch (const kernel_fault& fault) {
      record.fault = fault.what();
    }
    std::vector<cell> cells;
    for (const output_samples& each : samples) cells.push_back(score_output(*plan, each, record));
    if (!cells.empty()) return cells;
  } catch (const kernel_fault& fault) {  // In the sweep of every input.
    record.fault = fault.what();
  } catch (const unsupported_error& error) {
    record.unsupported = error.what();
  }
  if (plan) plan->describe(record);
  return {blank};
}

}  // namespace ulpgate
