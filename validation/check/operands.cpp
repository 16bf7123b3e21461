#include "validation/check/operands.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/files/names.h"
#include "validation/suite/suite.h"
#include "validation/usage_error.h"

namespace ulpgate {

named_tensors open_inputs(const std::vector<std::string>& arguments) {
  named_tensors inputs;
  for (const std::string& argument : arguments) {
    const std::size_t end =
        argument.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    std::error_code ignored;
    const bool named =
        end != 0 && end != std::string::npos && argument[end] == '=' && !std::filesystem::exists(argument, ignored);
    const std::string name = named ? argument.substr(0, end) : "";
    if (named && std::ranges::count(inputs.names, name) != 0) throw usage_error("two inputs are named '{}'", name);
    inputs.names.push_back(name);
    inputs.tensors.push_back(open_tensor(argument.substr(named ? end + 1 : 0)));
  }
  return inputs;
}

void order_for(const op_definition& op, named_tensors& inputs) {
  const auto fail = [&] {
    throw usage_error("{} takes one --input for each of: {}", op.name, fmt::to_string(fmt::join(op.variables, ", ")));
  };
  if (inputs.tensors.size() != op.variables.size()) fail();
  std::vector<tensor> ordered;
  for (std::size_t at = 0; at < op.variables.size(); ++at) {
    const auto named = std::ranges::find(inputs.names, op.variables[at]);
    if (named == inputs.names.end() && !inputs.names[at].empty()) fail();
    ordered.push_back(inputs.tensors[named != inputs.names.end() ? named - inputs.names.begin() : at]);
  }
  inputs = {op.variables, std::move(ordered)};
}

const cell_plan& plan_for(const std::string& op, dtype type, const std::string& variant, const std::string& arch) {
  const cell_filter of_op = resolved({{op}});
  if (!plans_matching(of_op).front()->kernel) {
    throw usage_error("{} reduces a series, and only element-wise ops take files; --golden scores any dump",
                      of_op.ops[0]);
  }
  cell_filter filter{{op}, {variant}, {name_of(type)}};
  if (!arch.empty()) filter.archs = {arch};
  return *plans_matching(resolved(filter)).front();
}

dtype input_type_for(const std::string& op, std::optional<dtype> option, const tensor& main,
                     std::span<const tensor> inputs) {
  if (inputs.empty()) throw usage_error("--op needs its --input");
  return folded(op) == "cast" ? common_type(option, inputs[0], {}) : common_type(option, main, inputs);
}

dtype stored_input_type(const cell_plan& plan) { return part_of(dtype_named(plan.key.dtype)); }

}  // namespace ulpgate
