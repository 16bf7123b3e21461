// A formula that reduces along an axis, as the source of a whole tensor of exact values.
#pragma once

#include "reference/tensors/stages.h"
#include "validation/check/columns.h"
#include "validation/criteria/sensitivity.h"

namespace ulpgate {

// Throws for an integer that is no double.
reference::input_tensor formula_input(const std::string& name, dtype type, const shape_type& shape, const void* values);

class reducing_formula {
 public:
  reducing_formula(std::string_view text, const std::vector<std::string>& variables,
                   const std::map<std::string, double>& constants = {})
      : stages_(reference::stages_of(text, variables, constants)) {}

  // Each rounds to `type` as the real value does, and is within 2^-8 ULP of it. Throws if one is undecided, or if the
  // formula does not give the shape of the results.
  std::vector<double> exact(std::span<const reference::input_tensor> inputs, const shape_type& results,
                            dtype type) const;
  // In double, with no bound. It only shows how sensitive the results are.
  std::vector<double> moved(std::vector<reference::input_tensor> inputs, const std::vector<dtype>& types,
                            const shape_type& results, const input_move& move) const;

 private:
  reference::staged_call call_for(std::span<const reference::input_tensor> inputs, const shape_type& results) const;

  std::vector<reference::stage> stages_;
};

}  // namespace ulpgate
