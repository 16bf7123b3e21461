// A built-in op on whole tensors, as a subject.
#pragma once

#include <mutex>

#include "validation/suite/plan.h"
#include "validation/tensors/subject.h"

namespace ulpgate {

class plan_subject final : public tensor_subject {
 public:
  // The plan must outlive it.
  explicit plan_subject(const cell_plan& plan);

  const subject_description& description() const override { return description_; }
  void run(tensor_call& call, const launch_variation& variation) override;
  const instruction_trace& trace() const override { return trace_; }

 private:
  const cell_plan& plan_;
  subject_description description_;
  std::mutex mutex_;
  instruction_trace trace_;
};

// The shortest inputs that the plan takes, of everyday values.
std::vector<host_tensor> probe_inputs(const cell_plan& plan);

}  // namespace ulpgate
