// A reference that is a C++ file.
#pragma once

#include "ulpgate/reference_data.h"
#include "validation/operator/toolchain/compiler.h"
#include "validation/tensors/reference.h"
#include "validation/tensors/subject.h"

namespace ulpgate {

class cpp_reference final : public tensor_reference {
 public:
  // Builds and loads it.
  cpp_reference(const compiler& tools, const std::filesystem::path& file, std::vector<numeric_attribute> attributes);

  // For the outputs that the function assigns.
  std::vector<expected_output> expected(const tensor_call& call) const override;
  std::optional<std::string> fingerprint() const override;

 private:
  std::vector<reference_tensor> evaluate(const tensor_call& call, const input_move& move) const;

  std::filesystem::path file_;
  std::vector<numeric_attribute> attributes_;
  void (*function_)(reference_data&);
};

}  // namespace ulpgate
