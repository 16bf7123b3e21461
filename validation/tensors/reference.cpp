#include "validation/tensors/reference.h"

#include <algorithm>
#include <stdexcept>

namespace ulpgate {

void* expected_output::add_column(const named_input& variable, std::size_t count) {
  variables.push_back(variable);
  return columns.emplace_back(count * size_of(variable.type)).data();
}

expected_output expecting_values(std::size_t position, dtype type, std::size_t count, std::span<const double> scales) {
  expected_output expected{.position = position, .kind = reference_kind::values};
  std::vector<std::string> names{given_values_name};
  expected.add_column({names.back(), type}, count);
  if (!scales.empty()) {
    names.emplace_back("scale");
    std::ranges::copy(scales, static_cast<double*>(expected.add_column({names.back(), dtype::f64}, count)));
    expected.formulas.scale = std::make_shared<reference::formula>(names.back(), names);
  }
  expected.formulas.value = std::make_shared<reference::formula>(names.front(), names);
  return expected;
}

reference_formulas tensor_reference::formulas_for(std::size_t /*position*/,
                                                  const std::vector<std::string>& /*inputs*/) const {
  throw std::logic_error("this reference is not element-wise");
}

}  // namespace ulpgate
