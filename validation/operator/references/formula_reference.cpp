#include "validation/operator/references/formula_reference.h"

#include <regex>

#include "validation/check/columns.h"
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

}  // namespace

std::vector<expected_output> formula_reference::expected(const tensor_call& call) const {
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
std::shared_ptr<const reference::formula> formula_reference::parsed(const std::string& text,
                                                                    const std::vector<std::string>& inputs) const {
  static const std::regex name_x(R"(\bx\b)");
  const bool calls_it_x = inputs.size() == 1 && !given_.constants.contains("x") && std::regex_search(text, name_x);
  return std::make_shared<reference::formula>(text, calls_it_x ? std::vector<std::string>{"x"} : inputs,
                                              given_.constants);
}

}  // namespace ulpgate
