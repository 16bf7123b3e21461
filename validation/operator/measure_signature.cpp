#include "validation/operator/measure_signature.h"

#include "validation/files/names.h"
#include "validation/operator/scoring.h"
#include "validation/suite/plan.h"

namespace ulpgate {

cell blank_cell(const signature& op, const operator_options& options) {
  cell_key rerun = op.key;
  for (const std::string& chip : options.filter.archs)
    rerun.arch = &architecture_named(chip) == op.arch ? chip : rerun.arch;
  return {
      .key = op.key, .inputs = {{"x", dtype::f32}}, .record = operator_record{.command = options.command_for(rerun)}};
}

std::vector<cell> measure_signature(const compiler& tools, const signature& op, const operator_options& options) {
  cell blank = blank_cell(op, options);
  operator_record& record = blank.record.value();
  std::optional<launcher> runner;
  std::optional<experiment> plan;
  std::vector<output_samples> samples;
  std::vector<cell> cells;
  try {
    plan.emplace(op, options, runner.emplace(tools, op, options));
    try {
      is_elementwise(*plan) ? sample_elements(*plan, samples) : sample_tensors(*plan, tools, samples);
    } catch (const kernel_fault& fault) {
      record.fault = fault.what();
    }
    for (const output_samples& each : samples) {
      cell named = blank;
      if (tensor_names(op.outputs).size() > 1) named.key.variant = joined_variant(op.key.variant, each.output);
      cells.push_back(score_output(*plan, each, named));
    }
  } catch (const kernel_fault& fault) {  // In the sweep of every input.
    record.fault = fault.what();
  } catch (const unsupported_error& error) {
    record.unsupported = error.what();
  }
  if (cells.empty() || record.fault != cells.back().record.value().fault) cells = {blank};
  for (cell& one : cells) {
    if (!plan) continue;
    one.record.value().notes = plan->notes;
    runner->describe(one.record.value());
  }
  return cells;
}

}  // namespace ulpgate
