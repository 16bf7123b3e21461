// The shapes, cores and values that a subject may be given: the options, resolved against its tensors.
#pragma once

#include <map>

#include "validation/operator/options/options.h"
#include "validation/tensors/subject.h"

namespace ulpgate {

class input_space {
 public:
  input_space(const subject_description& described, const operator_options& options);

  // The inputs that --value or --input does not fix, as positions in a call.
  const std::vector<std::size_t>& free_inputs() const { return free_inputs_; }
  const host_tensor& free_input(std::size_t column) const { return described_.inputs[free_inputs_[column]]; }
  const std::vector<int>& core_counts() const { return core_counts_; }

  // How many sets of shapes were given. A set may leave the shapes of some inputs open.
  std::size_t shape_sets() const { return shape_sets_; }
  bool has_open_shapes() const;
  // With all shapes and the fixed inputs. An open shape is `length`.
  tensor_call call_for(std::size_t shape_set, std::uint64_t length) const;
  void reshape(tensor_call& call, std::size_t shape_set, std::uint64_t length) const;

  std::optional<value_range> range_of(const std::string& input) const;
  // The same bits if they lie in the input's range, and otherwise some that do.
  std::uint64_t into_range(const host_tensor& input, std::uint64_t bits) const;

  // What a formula can name beside the inputs: attributes and fixed inputs of one value.
  std::map<std::string, double> constants() const;

 private:
  std::optional<shape_type> given_shape(const host_tensor& tensor, std::size_t shape_set) const;
  void resolve_shapes();
  void resolve_values();

  const subject_description& described_;
  const operator_options& options_;
  std::vector<std::size_t> free_inputs_;
  std::vector<int> core_counts_;
  std::size_t shape_sets_ = 1;
  std::map<std::string, value_range> ranges_;
  std::map<std::string, host_tensor> fixed_;
};

}  // namespace ulpgate
