// What is to be run for one signature, and what it is to be scored against.
#pragma once

#include "validation/criteria/criterion.h"
#include "validation/criteria/stepwise.h"
#include "validation/operator/layouts/launcher.h"
#include "validation/sweep/inputs.h"
#include "validation/usage_error.h"

namespace ulpgate {

usage_error lacking_reference(const std::string& output);

// The user's options, resolved against the operator's tensors.
class experiment {
 public:
  experiment(const signature& op, const operator_options& options, launcher& runner);

  const signature& op;
  const operator_options& options;
  launcher& runner;

  // The inputs that --value or --input does not fix, as positions in a call.
  std::vector<std::size_t> free_inputs;
  std::vector<int> core_counts;
  std::vector<std::string> notes;

  // How many sets of shapes were given. A set may leave the shapes of some inputs open.
  std::size_t shape_sets() const { return shape_sets_; }
  bool has_open_shapes() const;
  // With all shapes and the fixed inputs. An open shape is `length`.
  operator_call_data call_for(std::size_t shape_set, std::uint64_t length) const;
  void reshape(operator_call_data& call, std::size_t shape_set, std::uint64_t length) const;

  // Runs it, or notes that the operator refuses it and returns false.
  bool try_to_run(operator_call_data& call);

  std::optional<value_range> range_of(const std::string& input) const;
  // The same bits if they lie in the input's range, and otherwise some that do.
  std::uint64_t into_range(const host_tensor& input, std::uint64_t bits) const;

  bool is_scored(const std::string& output) const;
  std::optional<std::string> formula_for(const host_tensor& output) const;
  std::optional<std::string> golden_for(const host_tensor& output) const;
  std::optional<std::string> reference_file() const;
  const std::vector<std::filesystem::path>& files_read() const { return files_read_; }

  scoring_rules rules_for(const host_tensor& output, const std::vector<const host_tensor*>& inputs) const;
  // Its variables are `inputs`. Attributes and fixed single values are its constants.
  scoring_task task_for(const host_tensor& output, const std::vector<const host_tensor*>& inputs) const;

  cell_key key_of(const std::string& output) const;
  criterion criterion_of(const std::string& output, const scoring_task& task) const;

  // These follow from the launches so far.
  working_precision working() const;
  // The bounded instructions rounded down, up and at random, and each directed Cast to nearest.
  std::vector<launch_variation> variations() const;
  void describe(operator_record& record) const;

  // For inputs that do not depend on the kernel's results.
  void add_to_digest(std::span<const std::byte> values);

 private:
  std::optional<shape_type> given_shape(const std::string& name, std::size_t shape_set) const;
  void fix_inputs();
  void check_references();

  named_values shapes_;
  named_values references_;
  named_values scales_;
  named_values goldens_;
  std::map<std::string, value_range> ranges_;
  std::map<std::string, host_tensor> fixed_;
  std::size_t shape_sets_ = 1;
  std::size_t refusals_ = 0;
  std::vector<std::filesystem::path> files_read_;
  std::uint64_t inputs_digest_ = 0;
};

}  // namespace ulpgate
