// A reference that is a Python function.
#pragma once

#include "validation/operator/references/python_process.h"
#include "validation/tensors/reference.h"

namespace ulpgate {

// A place in the operator's definition.
struct python_parameter {
  std::size_t count;  // Of its tensors.
  bool is_list;
};

class python_reference final : public tensor_reference {
 public:
  python_reference(const python_process& python, const operator_options& options, std::vector<python_parameter> inputs,
                   json attributes)
      : python_(python), options_(options), inputs_(std::move(inputs)), attributes_(std::move(attributes)) {}

  std::vector<expected_output> expected(const tensor_call& call) const override;
  std::optional<std::string> fingerprint() const override;

 private:
  struct returned_output {
    std::size_t position;
    dtype precision;
    std::vector<double> values;
  };

  json request_for(const tensor_call& call) const;
  std::vector<returned_output> evaluate(const tensor_call& call, const input_move& move) const;

  const python_process& python_;
  const operator_options& options_;
  std::vector<python_parameter> inputs_;
  json attributes_;
  mutable std::map<std::size_t, dtype> precisions_;  // By output. The first answer decides.
};

}  // namespace ulpgate
