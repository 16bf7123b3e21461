#include "validation/operator/search/empty_inputs.h"

#include <algorithm>
#include <cmath>

namespace ulpgate {
namespace {

// A sum of nothing is 0. A mean or a maximum of nothing has no meaning.
bool has_finite_results(const experiment& trial, const tensor_call& call) {
  try {
    return std::ranges::all_of(trial.reference.expected(call), [](const expected_output& each) {
      return each.kind == reference_kind::values &&
             std::ranges::all_of(values_of({.type = each.variables[0].type, .bytes = each.columns[0]}),
                                 [](double exact) { return std::isfinite(exact); });
    });
  } catch (const usage_error&) {
    return false;
  }
}

// The host code must not see an empty call that the framework would drop. So the outputs' shapes come from two calls
// that are not empty, and must be the same in both.
std::optional<tensor_call> call_with_empty_axis(const experiment& trial, const accepted_shapes& accepted,
                                                const shape_family& family, std::size_t axis) {
  const auto with_extent = [&](std::uint64_t extent) {
    shape_type shape = family.example;
    shape[axis] = extent;
    return accepted.shapes_for(family, shape, trial.space.core_counts()[0]);
  };
  std::vector<std::vector<host_tensor>> outputs;
  for (const std::uint64_t factor : {1, 64}) {
    const call_shapes shapes = with_extent(factor * family.example[axis]);
    tensor_call outline = trial.space.outline_for(shapes);
    if (const planned_call planned = plan_call(trial, shapes, outline);
        !planned.is_accepted() || planned.output_elements.empty())
      return {};
    outputs.push_back(outline.outputs);
  }
  if (!std::ranges::equal(outputs[0], outputs[1], {}, &host_tensor::shape, &host_tensor::shape)) return {};
  tensor_call call = trial.space.call_for(with_extent(0));
  call.outputs = outputs[0];
  for (host_tensor& output : call.outputs) output.reshape(output.shape.value());
  return call;
}

}  // namespace

void run_empty_inputs(experiment& trial, const accepted_shapes& accepted, further_launches& further) {
  if (trial.space.has_given_output_shape() || trial.options.left_out.contains(special_kind::empty)) return;
  for (const shape_family& family : accepted.families()) {
    for (std::size_t axis = 0; family.rank() <= 2 && axis < family.rank(); ++axis) {
      std::optional<tensor_call> call = call_with_empty_axis(trial, accepted, family, axis);
      // A reference that was not written for this may crash.
      if (call && host_survives(trial, [&] { has_finite_results(trial, *call); }) && has_finite_results(trial, *call))
        further.run(*call, how_to_leave_out(special_kind::empty));
    }
  }
}

}  // namespace ulpgate
