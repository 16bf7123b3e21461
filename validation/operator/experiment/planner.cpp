#include "validation/operator/experiment/planner.h"

#include "validation/operator/experiment/tensor_data.h"
#include "validation/operator/process/isolation.h"

namespace ulpgate {

planned_call plan_call(const experiment& trial, const call_shapes& shapes) {
  tensor_call outline = trial.space.outline_for(shapes);
  return plan_call(trial, shapes, outline);
}

planned_call plan_call(const experiment& trial, const call_shapes& shapes, tensor_call& outline) {
  planned_call planned{.shapes = shapes};
  for (const host_tensor& input : outline.inputs)
    planned.most_elements = std::max(planned.most_elements, input.elements());
  try {
    planned.plan = trial.tested.plan(outline);
    for (const host_tensor& output : outline.outputs) {
      if (output.shape)
        planned.most_elements =
            std::max(planned.most_elements, planned.output_elements.emplace_back(output.elements()));
    }
    planned.answer = host_answer::accepts;
  } catch (const kernel_fault&) {
    planned.answer = host_answer::faults;
  } catch (const refused_call&) {
    planned.answer = host_answer::refuses;
  } catch (const usage_error&) {  // An output has no shape that can be used.
    planned.answer = host_answer::refuses;
  }
  return planned;
}

planned_call plan_and_refer(const experiment& trial, const call_shapes& shapes) {
  tensor_call call = trial.space.outline_for(shapes);
  planned_call planned = plan_call(trial, shapes, call);
  if (!planned.is_accepted() || planned.output_elements.empty() || planned.most_elements > longest_referred)
    return planned;
  for (auto* tensors : {&call.inputs, &call.outputs}) {
    for (host_tensor& each : *tensors) each.reshape(each.shape.value());
  }
  draw_quickly(trial, call);
  try {
    trial.reference.expected(call);
  } catch (const usage_error&) {
    planned.answer = host_answer::refuses;
  }
  return planned;
}

std::optional<std::string> tried_apart(const experiment& trial, const std::function<std::string()>& job) {
  if (trial.options.debug) return job();
  const isolated_result tried =
      run_isolated(1, {.timeout = trial.options.timeout}, [&](std::size_t) { return job(); }).front();
  return tried.failure ? std::nullopt : std::optional(tried.text);
}

bool host_survives(const experiment& trial, const std::function<void()>& probes) {
  const auto job = [&] {
    probes();
    return std::string();
  };
  return trial.options.debug || tried_apart(trial, job);
}

}  // namespace ulpgate
