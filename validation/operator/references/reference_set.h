// The references that the options name, as one. Each output has exactly one, or is left out by name.
#pragma once

#include <map>

#include "validation/operator/options/options.h"
#include "validation/tensors/reference.h"
#include "validation/tensors/subject.h"

namespace ulpgate {

class reference_set final : public tensor_reference {
 public:
  // `program` is the options' reference file, or null. It shows which outputs it covers only when it runs.
  reference_set(const subject_description& described, const operator_options& options,
                const std::map<std::string, double>& constants, std::unique_ptr<tensor_reference> program);

  // For every output that is scored.
  std::vector<expected_output> expected(const tensor_call& call) const override;
  bool is_elementwise() const override;
  reference_formulas formulas_for(std::size_t position, const std::vector<std::string>& inputs) const override;
  std::optional<std::string> fingerprint() const override;

 private:
  std::unique_ptr<tensor_reference> program_;
  std::map<std::size_t, std::unique_ptr<tensor_reference>> scored_;  // By position. Null leaves it to the program.
};

}  // namespace ulpgate
