// Launches beyond the fixed ones, on shapes and values that follow from the operator's own tiling and results.
//
// Each is judged by itself, and joins a cell's figures only if it fails. So an edit of the tiling that changes no
// result leaves the cell equal to its baseline.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// For the description of a launch.
std::string how_to_leave_out(special_kind kind);

// One output of a call that has run, as samples of its own.
output_samples samples_of_launch(const experiment& trial, const tensor_call& call, const expected_output& expected);

class further_launches {
 public:
  using failure_sink = std::function<void(const tensor_call&, const expected_output&, const row_origin&)>;

  further_launches(experiment& trial, failure_sink keep) : trial_(trial), keep_(std::move(keep)) {}

  // From now on, long launches are run and not scored. A slow reference would take minutes to tell what is known.
  void note_failing_cell() { cell_fails_ = true; }

  bool run_everyday(const call_shapes& shapes);
  // `data` names the values, as " on ...". Both return whether the call ran. One that the reference refuses does not.
  bool run(tensor_call& call, const std::string& data);

  // For a call that has its results.
  void judge(const tensor_call& call, row_origin origin);

  // Empty if the reference cannot take the call, which the coverage then says. The outputs must have their sizes.
  std::vector<expected_output> expected(const tensor_call& call);

 private:
  void judge(const tensor_call& call, const std::vector<expected_output>& all, row_origin origin);

  experiment& trial_;
  failure_sink keep_;
  std::uint64_t kept_results_ = 0;
  bool has_reference_refused_ = false;
  bool cell_fails_ = false;
};

}  // namespace ulpgate
