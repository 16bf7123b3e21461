// The launches of a built-in op on whole tensors. They are stored and scored as those of an operator are.
#pragma once

#include "validation/criteria/assessor.h"
#include "validation/suite/plan_subject.h"
#include "validation/tensors/samples.h"

namespace ulpgate {

class launch_record {
 public:
  // The plan must outlive it.
  explicit launch_record(const cell_plan& plan) : plan_(plan), subject_(plan) {}

  // Runs the subject and the reference. Returns the rows of the results.
  row_range add(launch_inputs inputs);

  std::uint64_t rows() const { return extents_.size(); }
  const launch_inputs& inputs_of(std::uint64_t row) const;
  element score(std::uint64_t row, unit_of unit) const;

  // Holds each result to the limits.
  measurement measure(std::span<const limit> limits) const;

 private:
  void show_inputs(element& found) const;

  const cell_plan& plan_;
  plan_subject subject_;
  output_samples samples_;
  std::vector<launch_inputs> inputs_;   // By launch.
  std::vector<tensor_extent> extents_;  // By row.
  std::uint64_t digest_ = 0;
};

}  // namespace ulpgate
