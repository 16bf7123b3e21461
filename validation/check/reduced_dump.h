// Works out a formula with reductions on the files of a dump. The dump is then scored as against a golden file.
#pragma once

#include "validation/check/operands.h"
#include "validation/check/reducing_formula.h"

namespace ulpgate {

class reduced_dump {
 public:
  // `shape` is that of the raw inputs.
  reduced_dump(const std::string& formula, const named_tensors& inputs, column actual,
               const std::optional<shape_type>& shape, const std::string& scale, dtype common);

  // The exact values, and the scales if there are any, under the names that a reference of values has.
  named_tensors as_columns() const;
  // The stepwise rule's term for cancellation, by index.
  std::vector<double> allowances(const working_precision& working) const;

 private:
  reducing_formula formula_;
  column actual_;
  shape_type shape_;  // Of the results.
  std::vector<reference::input_tensor> inputs_;
  std::vector<dtype> types_;
  std::vector<double> exact_;
  std::vector<double> scales_;
};

}  // namespace ulpgate
