#include "validation/operator/search/broadcasts.h"

#include <algorithm>

#include "validation/operator/experiment/tensor_data.h"

namespace ulpgate {
namespace {

std::set<shape_type> broadcast_forms(const shape_type& whole) {
  std::set<shape_type> forms{{1}, shape_type(whole.size(), 1)};
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    shape_type without = whole;
    without[axis] = 1;
    shape_type only(whole.size(), 1);
    only[axis] = whole[axis];
    forms.insert({without, only, shape_type(whole.begin() + static_cast<std::ptrdiff_t>(axis), whole.end())});
  }
  std::erase_if(forms, [&](const shape_type& form) { return element_count(form) == element_count(whole); });
  return forms;
}

// The outputs' shapes are given, so that the shape function does not answer for the tiling function.
bool refuses_misfit(const experiment& trial, call_shapes shapes, std::size_t column) {
  tensor_call whole = trial.space.outline_for(shapes);
  plan_call(trial, shapes, whole);
  shapes.inputs[column].back() -= 1;
  tensor_call misfit = trial.space.outline_for(shapes);
  misfit.outputs = whole.outputs;
  if (plan_call(trial, shapes, misfit).answer != host_answer::refuses) return false;
  // It may only dislike the width.
  return plan_call(trial, trial.space.same_shapes(shapes.shape_set, shapes.cores, shapes.inputs[column])).is_accepted();
}

// Whether it gives the same for the short input as for that input written out in full.
bool reference_broadcasts(const experiment& trial, const call_shapes& shapes, std::size_t column,
                          const shape_type& whole) {
  if (trial.reference.is_elementwise()) return true;
  tensor_call call = trial.space.call_for(shapes);
  if (plan_call(trial, shapes, call).most_elements > longest_referred) return false;
  for (host_tensor& output : call.outputs) output.reshape(output.shape.value());
  draw_quickly(trial, call);
  try {
    const std::vector<expected_output> as_given = trial.reference.expected(call);
    host_tensor& input = call.inputs[trial.space.free_inputs()[column]];
    const host_tensor given = input;
    input.reshape(whole);
    for (std::uint64_t at = 0; at < input.elements(); ++at)
      std::copy_n(&given.bytes[broadcast_index(given.shape.value(), whole, at) * given.element_bytes()],
                  given.element_bytes(), &input.bytes[at * given.element_bytes()]);
    return std::ranges::equal(as_given, trial.reference.expected(call), {}, &expected_output::columns,
                              &expected_output::columns);
  } catch (const usage_error&) {
    return false;
  }
}

}  // namespace

std::uint64_t broadcast_index(const shape_type& input, const shape_type& output, std::uint64_t index) {
  if (element_count(input) == element_count(output)) return index;
  std::uint64_t found = 0;
  std::uint64_t stride = 1;
  for (auto own = input.rbegin(), whole = output.rbegin(); own != input.rend() && whole != output.rend();
       ++own, ++whole) {
    found += index % *whole % *own * stride;
    index /= *whole;
    stride *= *own;
  }
  return found;
}

std::vector<planned_call> meant_broadcasts(const experiment& trial, const call_shapes& whole) {
  const planned_call plain = plan_call(trial, whole);
  std::vector<planned_call> meant;
  for (std::size_t column = 0; plain.is_accepted() && column < whole.inputs.size(); ++column) {
    if (!trial.space.is_open(column)) continue;
    const bool checks_shape = refuses_misfit(trial, whole, column);
    for (const shape_type& form : broadcast_forms(whole.inputs[column])) {
      call_shapes shapes = whole;
      shapes.inputs[column] = form;
      planned_call planned = plan_call(trial, shapes);
      if (!planned.is_accepted() || planned.output_elements != plain.output_elements) continue;
      // Host code that looks only at this input plans as if all had its shape.
      const planned_call alone = plan_call(trial, trial.space.same_shapes(whole.shape_set, whole.cores, form));
      if (alone.is_accepted() && alone.plan == planned.plan && alone.plan != plain.plan) continue;
      if ((checks_shape || planned.plan != plain.plan) &&
          reference_broadcasts(trial, shapes, column, whole.inputs[column]))
        meant.push_back(std::move(planned));
    }
  }
  return meant;
}

}  // namespace ulpgate
