// A reference that is a C++ file.
#pragma once

#include "ulpgate/reference_data.h"
#include "validation/criteria/sensitivity.h"
#include "validation/operator/layouts/launcher.h"

namespace ulpgate {

bool is_reference_file(const std::string& reference);

class custom_reference {
 public:
  custom_reference(const compiler& tools, const std::filesystem::path& file);

  // For a call that has run, so that its outputs have shapes.
  std::vector<reference_tensor> operator()(const signature& op, const operator_call_data& call,
                                           const input_move& move = {}) const;

 private:
  std::filesystem::path file_;
  void (*function_)(reference_data&);
};

}  // namespace ulpgate
