// An operator with a definition, as a subject. It is called as the framework calls it: shapes, tiling, then the kernel.
#pragma once

#include "validation/operator/layouts/kernel_code.h"
#include "validation/operator/layouts/launch_checks.h"
#include "validation/operator/layouts/tiling.h"
#include "validation/operator/layouts/unwritten.h"
#include "validation/tensors/subject.h"

namespace ulpgate {

class launcher final : public tensor_subject {
 public:
  launcher(const compiler& tools, const signature& op, const operator_options& options);

  const subject_description& description() const override { return description_; }
  void run(tensor_call& call, const launch_variation& variation) override;
  launch_plan plan(tensor_call& call) const override { return plan_of(run_tiling(op_, call)); }
  sparse_results run_sparsely(tensor_call& call) override;
  const instruction_trace& trace() const override { return trace_; }
  void add_findings(operator_record& record) const override;

 private:
  struct unwritten_output {
    std::uint64_t values;  // Of the whole output. The smallest is the one to report.
    std::string message;
  };

  void launch(const kernel_arguments& arguments, const tiling_result& tiling, const std::string& context,
              launch_options options, instruction_trace& seen);
  void add_launch(const tiling_result& tiling, const instruction_trace& seen);
  void add_unwritten(const tensor_call& call, const host_tensor& output, unwritten_elements found, std::uint64_t key);
  void look_for_unwritten(const launch_checks::prepared_launch& launch, const tiling_result& tiling);

  const signature& op_;
  kernel_code code_;
  subject_description description_;
  launch_checks checks_;  // The launches that it sees are all on one thread.

  std::mutex mutex_;  // For the rest.
  instruction_trace trace_;
  std::map<std::string, unwritten_output> unwritten_;  // By name.
  std::uint64_t launches_ = 0;
  std::uint32_t most_blocks_ = 0;
};

}  // namespace ulpgate
