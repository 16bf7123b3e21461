// A reference that is a formula of the inputs' names.
#pragma once

#include <map>

#include "validation/tensors/reference.h"

namespace ulpgate {

class formula_reference final : public tensor_reference {
 public:
  struct definition {
    std::size_t output = 0;  // Its position.
    std::string value;
    std::optional<std::string> scale;
    std::map<std::string, double> constants;
  };

  explicit formula_reference(definition given);

  // Unless the formula reduces, the inputs are broadcast to the output's shape.
  std::vector<expected_output> expected(const tensor_call& call) const override;
  bool is_elementwise() const override { return !reduces_; }
  reference_formulas formulas_for(std::size_t position, const std::vector<std::string>& inputs) const override;

 private:
  expected_output expected_by_reduction(const tensor_call& call) const;
  std::vector<std::string> names_in(const std::string& text, const std::vector<std::string>& inputs) const;
  std::shared_ptr<const reference::formula> parsed(const std::string& text,
                                                   const std::vector<std::string>& inputs) const;

  definition given_;
  bool reduces_;
};

}  // namespace ulpgate
