// A subject, the inputs that it may be given and its reference, with what running it has shown so far.
#pragma once

#include "validation/criteria/criterion.h"
#include "validation/criteria/stepwise.h"
#include "validation/operator/experiment/input_space.h"
#include "validation/tensors/reference.h"
#include "validation/tensors/samples.h"

namespace ulpgate {

struct faulted_call {
  std::string message;
  tensor_call call;
};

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
  coverage covered;
  std::optional<faulted_call> first_fault;
  std::vector<std::string> refusals;

  // Records a fault, and throws it on.
  void run(tensor_call& call, const launch_variation& variation);
  void add_fault(const tensor_call& call, const kernel_fault& fault);
  // Returns false if the subject refuses it or faults. Both are recorded, so that other shapes can still be scored.
  bool try_to_run(tensor_call& call);

  // With no rows yet, for an output that is computed from all the call's inputs.
  output_samples samples_for(const expected_output& expected, const tensor_call& call) const;
  // With no rows yet. The types of the `inputs` that the output is computed from decide whether an integer wraps.
  output_samples samples_for(const expected_output& expected, std::span<const dtype> inputs) const;

  cell_key key_of(std::size_t output) const;
  criterion criterion_of(std::size_t output, const scoring_task& task) const;

  // These follow from the launches so far.
  working_precision working() const;
  // The bounded instructions rounded down, up and at random, and each directed Cast to nearest.
  std::vector<launch_variation> variations() const;
  void describe(operator_record& record) const;

  void cover(const tensor_call& call);

  // For inputs that do not depend on the kernel's results.
  void add_to_digest(std::span<const std::byte> values);

 private:
  std::set<std::string> faulted_shapes_;
  std::uint64_t inputs_digest_ = 0;
};

}  // namespace ulpgate
