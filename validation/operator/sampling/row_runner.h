// Sends rows of inputs through an element-wise operator.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

constexpr std::uint64_t probe_length = 1000;  // Any length that is not a scalar's.

inline const std::byte* offset_by(const void* values, dtype type, std::size_t count) {
  return static_cast<const std::byte*>(values) + count * size_of(type);
}

// A bit for each free input that has one value for the whole launch. If all have one, none counts as a scalar.
unsigned scalar_columns(const experiment& trial, const tensor_call& call);
inline bool is_scalar_column(unsigned scalars, std::size_t column) { return (scalars >> column & 1) != 0; }
// The values of a row that are scalars.
std::vector<std::uint64_t> scalars_of(const std::vector<std::uint64_t>& row, unsigned scalars);

// Of the longest free input.
std::uint64_t length_of(const experiment& trial, const tensor_call& call);
void require_one_result_each(const experiment& trial, const tensor_call& call, const host_tensor& output);

// The longest open shape that the host code takes for a launch of rows, or 0 if it takes none.
std::uint64_t longest_row_launch(const experiment& trial);

// Runs any number of rows, in as few launches as their scalars and the given shape allow.
class row_runner {
 public:
  explicit row_runner(experiment& trial);

  std::uint64_t longest() const { return longest_; }
  unsigned scalars() const { return scalars_; }
  void join_sweep() { call_.skips_checks = true; }

  // `results` has a place for each output; a null one is dropped.
  void run(std::size_t count, std::span<const void* const> inputs, std::span<void* const> results,
           const launch_variation& variation);
  // As a subject, for one output.
  void run_for(std::size_t output, std::size_t count, std::span<const void* const> inputs, void* results);

 private:
  host_tensor& input(std::size_t column) { return call_.inputs[trial_.space.free_inputs()[column]]; }
  std::size_t rows_with_equal_scalars(std::span<const void* const> inputs, std::size_t first, std::size_t rows);

  experiment& trial_;
  tensor_call call_;
  unsigned scalars_;
  std::uint64_t longest_;
  std::uint64_t unit_;  // The launches are a multiple of this.
};

}  // namespace ulpgate
