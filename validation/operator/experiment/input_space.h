// The shapes, cores and values that a subject may be given: the options, resolved against its tensors.
#pragma once

#include <map>

#include "validation/operator/options/options.h"
#include "validation/tensors/subject.h"

namespace ulpgate {

// One choice of all that the options leave open about a call, apart from its values.
struct call_shapes {
  std::size_t shape_set = 0;
  int cores = 1;
  std::vector<shape_type> inputs;  // One for each free input. A shape that the user gave replaces it.

  auto operator<=>(const call_shapes&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the default.
};

constexpr std::size_t highest_generated_rank = 5;

enum class set_size : std::uint8_t { ordinary, empty, sparse };

class input_space {
 public:
  input_space(const subject_description& described, const operator_options& options);

  // The inputs that --value or --input does not fix, as positions in a call.
  const std::vector<std::size_t>& free_inputs() const { return free_inputs_; }
  const host_tensor& free_input(std::size_t column) const { return described_.inputs[free_inputs_[column]]; }
  const std::vector<int>& core_counts() const { return core_counts_; }

  // How many ordinary sets of shapes were given, or 1. A set may leave the shapes of some inputs open.
  std::size_t shape_sets() const { return ordinary_sets_; }
  // The sets that cannot give a cell its figures. An open input takes the largest shape of its set.
  std::vector<call_shapes> extreme_sets(set_size size) const;
  bool has_open_shapes() const;
  bool is_open(std::size_t column) const { return !given_shape(free_input(column), 0); }
  bool has_given_output_shape() const;

  // A generated shape of a lower rank gets leading axes of 1.
  void start_at_rank(std::size_t rank) { lowest_rank_ = rank; }
  std::size_t lowest_rank() const { return lowest_rank_; }

  call_shapes same_shapes(std::size_t shape_set, int cores, const shape_type& shape) const;
  tensor_call call_for(const call_shapes& shapes) const;
  // Enough for a plan: only short free inputs have values.
  tensor_call outline_for(const call_shapes& shapes) const;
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
  std::optional<shape_type> given_output_shape(const host_tensor& output, std::size_t shape_set) const;
  std::vector<shape_type> shapes_at(std::size_t position) const;
  shape_type with_lowest_rank(shape_type shape) const;
  bool is_derived(const host_tensor& input) const;
  // Gives the free inputs their shapes, and no values.
  void shape_inputs(tensor_call& call, const call_shapes& shapes) const;
  set_size size_at(std::size_t position) const;
  void resolve_shapes();
  void resolve_values();

  const subject_description& described_;
  const operator_options& options_;
  std::vector<std::size_t> free_inputs_;
  std::vector<int> core_counts_;
  // For each set, its position among the options. The ordinary ones come first. One without a position gives no shape.
  std::vector<std::optional<std::size_t>> sets_;
  std::size_t ordinary_sets_ = 0;
  std::size_t lowest_rank_ = 1;
  std::map<std::string, value_range> ranges_;
  std::map<std::string, host_tensor> fixed_;
};

}  // namespace ulpgate
