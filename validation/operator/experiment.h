// What is to be run for one signature, and what the runs leave to be scored.
#pragma once

#include <array>

#include "validation/operator/launcher.h"
#include "validation/sweep/inputs.h"

namespace ulpgate {

constexpr std::array<leaning, 3> other_roundings{leaning::down, leaning::up, leaning::at_random};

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

  std::optional<value_range> range_of(const host_tensor& input) const;
  // The same bits if they lie in the input's range, and otherwise some that do.
  std::uint64_t into_range(const host_tensor& input, std::uint64_t bits) const;

  std::optional<std::string> formula_for(const host_tensor& output) const;
  // Its variables are `inputs`. Attributes and fixed single values are its constants.
  scoring_task task_for(const host_tensor& output, const std::vector<const host_tensor*>& inputs) const;

  // Whether a result may differ on a device, because it comes from an instruction with only a bound.
  bool has_bounded_steps() const;

 private:
  std::optional<shape_type> given_shape(const std::string& name, std::size_t shape_set) const;
  void fix_inputs();

  named_values shapes_;
  named_values references_;
  named_values scales_;
  std::map<std::string, value_range> ranges_;
  std::map<std::string, host_tensor> fixed_;
  std::size_t shape_sets_ = 1;
  std::size_t refusals_ = 0;
};

struct row_range {
  std::uint64_t first = 0;
  std::uint64_t end = UINT64_MAX;
};

// The results for one output, beside what its reference is computed from.
struct output_samples {
  std::string output;
  scoring_task task;
  std::vector<std::string> variables;
  std::shared_ptr<input_table> inputs;
  std::vector<std::byte> results;
  std::array<std::vector<std::byte>, other_roundings.size()> other_results;  // For the first rows, or none.
  std::map<std::uint64_t, std::string> origins;  // From each of these rows on, where the results come from.
  std::vector<row_range> judged_apart;           // Each launch, or the results that changed with their place.

  bool can_be_exhaustive = false;
  bool exhaustive = false;
  // At full depth: the results for every 32-bit input in the stretches that it includes. The sweep covers the first
  // rows.
  std::uint64_t first_beyond_sweep = 0;
  subject every_input;
  std::function<bool(std::uint64_t)> includes_stretch;
};

// These add to `samples` as they go, so that what came before a fault can be scored.
bool is_elementwise(const experiment& plan);
void sample_elements(experiment& plan, std::vector<output_samples>& samples);
void sample_tensors(experiment& plan, const compiler& tools, std::vector<output_samples>& samples);

}  // namespace ulpgate
