#include "validation/suite/plan_subject.h"

namespace ulpgate {

plan_subject::plan_subject(const cell_plan& plan)
    : plan_(plan),
      description_{.key = plan.key, .arch = plan.arch, .outputs = {{.name = "y", .type = plan.rules.result}}} {
  for (const host_tensor& input : probe_inputs(plan))
    description_.inputs.push_back({.name = input.name, .type = input.type});
}

void plan_subject::run(tensor_call& call, const launch_variation& variation) {
  instruction_trace seen;
  launch_options options = plan_.launch;
  options.trace = &seen;
  options.perturbed = variation.perturbed;
  options.nearest_cast_at = variation.nearest_cast_at;
  call.outputs = {plan_.tensors.kernel(options, call.inputs)};
  const std::scoped_lock lock(mutex_);
  trace_.merge(seen);
}

std::vector<host_tensor> probe_inputs(const cell_plan& plan) {
  random_stream random(0);
  return plan.tensors.draw(plan.tensors.lengths.front(), data_family::everyday, random);
}

}  // namespace ulpgate
