// A reference that is a file of exact results.
#pragma once

#include "validation/tensors/reference.h"

namespace ulpgate {

class golden_reference final : public tensor_reference {
 public:
  // `file` is FILE or FILE:TENSOR.
  golden_reference(std::size_t output, const std::string& file)
      : output_(output), file_(file), stored_(open_tensor(file)) {}

  std::vector<expected_output> expected(const tensor_call& call) const override;

 private:
  std::size_t output_;  // Its position.
  std::string file_;
  tensor stored_;
};

}  // namespace ulpgate
