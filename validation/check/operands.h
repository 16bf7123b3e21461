// Matches users' files to the inputs of a built-in op or a formula.
#pragma once

#include "validation/check/columns.h"
#include "validation/suite/plan.h"

namespace ulpgate {

struct named_tensors {
  std::vector<std::string> names;  // Empty where none was given.
  std::vector<tensor> tensors;
};

// Each argument is FILE or NAME=FILE.
named_tensors open_inputs(const std::vector<std::string>& arguments);

// Puts them in the op's order.
void order_for(const op_definition& op, named_tensors& inputs);

// The element-wise plan with this op, input type and variant. Without an architecture, any that has it.
const cell_plan& plan_for(const std::string& op, dtype type, const std::string& variant, const std::string& arch);

// The type that a built-in op takes. --dtype gives a cast's source, as it does for a cell.
dtype input_type_for(const std::string& op, std::optional<dtype> option, const tensor& main,
                     std::span<const tensor> inputs);

// Files hold floats where the suite scores their bits, and the parts of a complex number apart.
dtype stored_input_type(const cell_plan& plan);

}  // namespace ulpgate
