#include "reference/tensors/stages.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reference/formula/parser.h"

namespace ulpgate::reference {
namespace {

std::map<std::string_view, int> steps_for(const std::map<std::string, double>& constants, step_list& list) {
  std::map<std::string_view, int> names;
  for (const auto& [name, value] : constants) names[name] = list.number(value);
  return names;
}

std::vector<bool> reduced_axes(const reduction& how, const extents& shape) {
  const int rank = static_cast<int>(shape.size());
  std::vector<bool> is_reduced(rank, how.axes.empty());
  for (const int axis : how.axes) {
    if (rank == 0 && (axis == 0 || axis == -1)) continue;
    if (axis < -rank || axis >= rank)
      throw shape_error(fmt::format("the shape ({}) has no axis {}", fmt::join(shape, ", "), axis));
    is_reduced[axis < 0 ? axis + rank : axis] = true;
  }
  return is_reduced;
}

}  // namespace

std::vector<stage> stages_of(std::string_view text, const std::vector<std::string>& variables,
                             const std::map<std::string, double>& constants) {
  if (text.size() > longest_formula)
    throw formula_error(fmt::format("formula: it is longer than {} characters", longest_formula));
  step_list list(step_list::form::stable);
  std::map<std::string_view, int> names = steps_for(constants, list);
  reduction_list reductions;
  for (const std::string& name : variables) names[name] = list.apply(operation::input, reductions.first_input++);
  const int result = parse(text, names, list, {.reductions = &reductions});

  std::vector<stage> all;
  const auto add = [&](int last, const std::optional<reduction>& joined) {
    stage& added = all.emplace_back(stage{formula("0", variables).with_steps(list.needed_for(last)), joined});
    for (const step& each : added.terms.steps()) {
      if (each.code == operation::input) added.variables.push_back(each.operands[0]);
    }
  };
  for (const reduction& each : reductions.all) add(each.operand, each);
  add(result, std::nullopt);
  return all;
}

bool has_reduction(std::string_view text, const std::map<std::string, double>& constants) {
  step_list list(step_list::form::as_written);
  reduction_list reductions{.first_input = 1};
  try {
    parse(text.substr(0, longest_formula), steps_for(constants, list), list,
          {.reductions = &reductions, .any_name = list.apply(operation::input, 0)});
  } catch (const formula_error&) {  // The parse that knows the names reports it.
    return reductions.is_used;
  }
  return reductions.is_used;
}

staged_call::staged_call(std::span<const stage> all, std::span<const input_tensor> given, bool keeps_axes)
    : stages(all), inputs(given) {
  for (const input_tensor& input : inputs) variable_shapes.push_back(input.shape);
  for (const stage& each : stages) {
    auto& [terms, groups] = shapes.emplace_back();
    for (const int variable : each.variables) {
      const std::optional<extents> joint = broadcast(terms, variable_shapes[variable]);
      if (!joint) {
        throw shape_error(fmt::format("the shapes ({}) and ({}) do not broadcast", fmt::join(terms, ", "),
                                      fmt::join(variable_shapes[variable], ", ")));
      }
      terms = *joint;
    }
    if (!each.joined) break;
    const reduction& how = *each.joined;
    const std::vector<bool> is_reduced = reduced_axes(how, terms);
    extents others;
    for (std::size_t axis = 0; axis < terms.size(); ++axis) {
      groups.push_back(is_reduced[axis] ? 1 : terms[axis]);
      if (!is_reduced[axis]) others.push_back(terms[axis]);
      if (is_reduced[axis] && terms[axis] == 0 && (how.kind == reducer::max || how.kind == reducer::min))
        throw shape_error("an empty axis has no largest or smallest value");
    }
    variable_shapes.push_back(how.kind == reducer::cumsum           ? terms
                              : how.keeps_axes.value_or(keeps_axes) ? groups
                                                                    : others);
  }
}

}  // namespace ulpgate::reference
