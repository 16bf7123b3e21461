#include "validation/operator/search/broadcasts.h"

#include <algorithm>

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

}  // namespace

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
      if (checks_shape || planned.plan != plain.plan) meant.push_back(std::move(planned));
    }
  }
  return meant;
}

}  // namespace ulpgate
