// A subject that is known to crash or hang on some calls. Each call is first tried in another process, where that
// becomes a kernel_fault, so the other calls can still be scored.
#pragma once

#include "validation/tensors/subject.h"

namespace ulpgate {

struct known_crash {
  std::string report;
  bool may_be_in_host_code = false;  // Plans are then rehearsed too. There are thousands.
};

// For one thread.
class rehearsed_subject final : public tensor_subject {
 public:
  rehearsed_subject(tensor_subject& fragile, known_crash first) : fragile_(fragile), first_(std::move(first)) {}

  const subject_description& description() const override { return fragile_.description(); }
  void run(tensor_call& call, const launch_variation& variation) override;
  launch_plan plan(tensor_call& call) const override;
  sparse_results run_sparsely(tensor_call& /*call*/) override { throw kernel_fault(first_.report); }
  const instruction_trace& trace() const override { return fragile_.trace(); }
  void add_findings(operator_record& record) const override { fragile_.add_findings(record); }

 private:
  void rehearse(const std::function<void()>& action) const;

  tensor_subject& fragile_;
  known_crash first_;
  mutable int hangs_ = 0;
};

}  // namespace ulpgate
