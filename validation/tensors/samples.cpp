#include "validation/tensors/samples.h"

namespace ulpgate {

row_range output_samples::add_launch(const tensor_call& call, const expected_output& expected, row_origin origin) {
  const host_tensor& output = call.outputs[position];
  const row_range rows{inputs->size(), inputs->size() + output.values()};
  inputs->add_columns(expected.columns);
  results.insert(results.end(), output.bytes.begin(), output.bytes.end());
  origins[rows.first] = std::move(origin);
  launches.push_back(rows);
  return rows;
}

output_samples samples_for(const expected_output& expected, const scoring_rules& rules) {
  scoring_task task{.rules = rules, .reference = expected.formulas.value, .scale = expected.formulas.scale};
  for (const named_input& variable : expected.variables) task.inputs.push_back(variable.type);
  return {.position = expected.position,
          .kind = expected.kind,
          .task = task,
          .variables = expected.variables,
          .inputs = std::make_shared<input_table>(task.inputs)};
}

}  // namespace ulpgate
