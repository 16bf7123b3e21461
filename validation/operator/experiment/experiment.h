// A subject, the inputs that it may be given and its reference, with what running it has shown so far.
#pragma once

#include "validation/criteria/criterion.h"
#include "validation/criteria/stepwise.h"
#include "validation/operator/experiment/input_space.h"
#include "validation/tensors/reference.h"
#include "validation/tensors/samples.h"

namespace ulpgate {

class experiment {
 public:
  // All four must outlive it.
  experiment(tensor_subject& code, const input_space& inputs, const tensor_reference& exact,
             const operator_options& given);

  tensor_subject& tested;
  const input_space& space;
  const tensor_reference& reference;
  const operator_options& options;
  std::vector<std::string> notes;

  // Runs it, or notes that the subject refuses it and returns false.
  bool try_to_run(tensor_call& call);

  // With no rows yet. The types of the `inputs` that the output is computed from decide whether an integer wraps.
  output_samples samples_for(const expected_output& expected, std::span<const dtype> inputs) const;

  cell_key key_of(std::size_t output) const;
  criterion criterion_of(std::size_t output, const scoring_task& task) const;

  // These follow from the launches so far.
  working_precision working() const;
  // The bounded instructions rounded down, up and at random, and each directed Cast to nearest.
  std::vector<launch_variation> variations() const;
  void describe(operator_record& record) const;

  // For inputs that do not depend on the kernel's results.
  void add_to_digest(std::span<const std::byte> values);

 private:
  std::size_t refusals_ = 0;
  std::uint64_t inputs_digest_ = 0;
};

}  // namespace ulpgate
