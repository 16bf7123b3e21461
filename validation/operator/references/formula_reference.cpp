#include "validation/operator/references/formula_reference.h"

#include <regex>

#include "reference/formula/spelling.h"
#include "validation/check/reducing_formula.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

// The values of an input as a formula meets them, one for each result.
column broadcast_to(const host_tensor& input, const host_tensor& output) {
  const std::string_view bytes(reinterpret_cast<const char*>(input.bytes.data()), input.bytes.size());
  column values({.storage = {bytes},
                 .type = input.type,
                 .element_size = size_of(input.type),
                 .shape = input.shape,
                 .strides = row_major_strides(input.shape.value())},
                input.type, true);
  if (!values.arrange(output.shape.value(), true)) {
    throw usage_error(
        "{} has the shape {}, which does not broadcast to the {} of {}; give a C++ --reference or a --golden file",
        input.name, shape_text(input.shape.value()), shape_text(output.shape.value()), output.name);
  }
  return values;
}

std::vector<reference::input_tensor> inputs_of(const tensor_call& call) {
  std::vector<reference::input_tensor> all;
  for (const host_tensor& input : call.inputs) {
    if (input.is_complex) throw usage_error("{} is complex, and a formula takes real values", input.name);
    all.push_back(formula_input(input.name, input.type, input.shape.value(), input.bytes.data()));
  }
  return all;
}

}  // namespace

formula_reference::formula_reference(definition given)
    : given_(std::move(given)),
      reduces_(reference::has_reduction(given_.value, given_.constants) ||
               reference::has_reduction(given_.scale.value_or("0"), given_.constants)) {}

expected_output formula_reference::expected_by_reduction(const tensor_call& call) const {
  const auto parsed_whole = [&](const std::string& text) {
    return reducing_formula(text, names_in(text, names_of(call.inputs)), given_.constants);
  };
  const reducing_formula formula = parsed_whole(given_.value);
  const host_tensor& output = call.outputs[given_.output];
  const shape_type shape = output.shape_in_files();
  const std::vector<reference::input_tensor> inputs = inputs_of(call);
  std::vector<double> exact;
  std::vector<double> scales;
  try {
    exact = formula.exact(inputs, shape, output.type);
    if (given_.scale) scales = parsed_whole(*given_.scale).exact(inputs, shape, dtype::bf16);
  } catch (const usage_error& error) {
    throw usage_error("{}, with {}", std::string_view(error.what()), call.text());
  }
  expected_output own = expecting_values(given_.output, dtype::f64, exact.size(), scales);
  std::ranges::copy(std::as_bytes(std::span(exact)), own.columns[0].begin());
  std::vector<dtype> types;
  for (const host_tensor& input : call.inputs) types.push_back(input.type);
  own.recompute = [formula, &call, types, shape](const input_move& move) {
    return formula.moved(inputs_of(call), types, shape, move);
  };
  return own;
}

std::vector<expected_output> formula_reference::expected(const tensor_call& call) const {
  if (reduces_) {
    std::vector<expected_output> all;
    all.push_back(expected_by_reduction(call));
    return all;
  }
  const host_tensor& output = call.outputs[given_.output];
  std::vector<expected_output> all{{.position = given_.output}};
  for (const host_tensor& input : call.inputs)
    broadcast_to(input, output).read(0, output.values(), all[0].add_column({input.name, input.type}, output.values()));
  all[0].formulas = formulas_for(given_.output, names_of(call.inputs));
  return all;
}

reference_formulas formula_reference::formulas_for(std::size_t /*position*/,
                                                   const std::vector<std::string>& inputs) const {
  if (inputs.size() > most_inputs)
    throw usage_error("a formula has at most {} inputs; a C++ reference has no limit", most_inputs);
  return {.value = parsed(given_.value, inputs), .scale = given_.scale ? parsed(*given_.scale, inputs) : nullptr};
}

// If there is one input, a formula can call it x.
std::vector<std::string> formula_reference::names_in(const std::string& text,
                                                     const std::vector<std::string>& inputs) const {
  static const std::regex name_x(R"(\bx\b)");
  static const std::regex either_case(R"(\b[xX]\b)");
  const bool calls_it_x =
      inputs.size() == 1 && !given_.constants.contains("x") &&
      std::regex_search(reference::in_ascii(text), given_.constants.contains("X") ? name_x : either_case);
  return calls_it_x && inputs[0] != "X" ? std::vector<std::string>{"x"} : inputs;
}

std::shared_ptr<const reference::formula> formula_reference::parsed(const std::string& text,
                                                                    const std::vector<std::string>& inputs) const {
  return std::make_shared<reference::formula>(text, names_in(text, inputs), given_.constants);
}

}  // namespace ulpgate
