#include "reference/formula/formula.h"

#include <fmt/format.h>

#include "reference/formula/parser.h"

namespace ulpgate::reference {

formula::formula(std::string_view text, std::vector<std::string> variables,
                 const std::map<std::string, double>& constants)
    : text_(text), variables_(std::move(variables)) {
  if (text.size() > longest_formula)
    throw formula_error(fmt::format("formula: it is longer than {} characters", longest_formula));
  const auto steps_in = [&](step_list::form form) {
    step_list list(form);
    std::map<std::string_view, int> names;
    for (const auto& [name, value] : constants) names[name] = list.number(value);
    for (int position = 0; position < std::ssize(variables_); ++position)
      names[variables_[position]] = list.apply(operation::input, position);
    return list.needed_for(parse(text_, names, list));
  };
  steps_ = steps_in(step_list::form::stable);
  written_steps_ = steps_in(step_list::form::as_written);
}

formula formula::with_steps(std::vector<step> steps) const {
  formula other = *this;
  other.steps_ = steps;
  other.written_steps_ = std::move(steps);
  return other;
}

}  // namespace ulpgate::reference
