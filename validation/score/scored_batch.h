// What the observers of a sweep see.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "reference/arrays/array_kernels.h"
#include "validation/score/result_score.h"

namespace ulpgate {

struct chunk {
  std::uint64_t first = 0;
  std::size_t count = 0;
  std::span<const void* const> inputs;
  const void* results = nullptr;
  bool consecutive = false;  // There is one input, whose bits are its index.
};

struct scored_batch {
  const scoring_task& task;
  const chunk& values;  // It holds the batch.
  std::uint64_t first;
  std::size_t count;
  std::span<const reference::ball_array> inputs;
  const double* results;
  const double* exact;  // Approximate.
  // In ULPs, and approximate. It is no_error where there is none, and infinite for a special mismatch or undecided.
  const float* errors;
  double slack;                                                  // How far an error of the vector pass may be off.
  std::span<const std::pair<std::size_t, result_score>> judged;  // The other lanes, in order.

  // Whether some error may exceed this many ULPs.
  bool may_exceed(double ulps) const;
  bool is_undecided(std::size_t lane) const;

  // These hold the true values, of a lane with a finite error.
  value_range ulp_error(std::size_t lane) const;
  value_range abs_error(std::size_t lane) const;
  value_range exact_magnitude(std::size_t lane) const;

  // The largest among the reference's variables. NaN counts as infinite.
  double input_magnitude(std::size_t lane) const;
  // What says where a result lies: its only input, or else that magnitude.
  double position(std::size_t lane) const;

  std::vector<std::uint64_t> input_bits(std::size_t lane) const;  // Of the reference's variables.
  std::uint64_t result_bits(std::size_t lane) const;
};
using batch_observer = std::function<void(const scored_batch&)>;

// What a chunk of consecutive inputs is known to hold without a look at its lanes.
struct chunk_summary {
  const scoring_task& task;
  std::uint64_t first;
  std::size_t count;
  double most_ulp;  // An upper bound, or no_error.
  bool has_mismatch;
  std::optional<value_range> inputs;  // If they are finite and of 32 bits. They then lie in one binade.
};

struct sweep_observer {
  batch_observer sees;  // Called from any thread. One thread sees all of a segment, in order.
  // Asked about each chunk of consecutive inputs. One whose summary says enough is scored many times faster.
  // Unset, all lanes are seen.
  std::function<bool(const chunk_summary&)> needs_lanes;
};

// Holds the magnitude of a one-input reference over a range of inputs.
value_range exact_magnitude_over(const reference::formula& definition, value_range inputs);
// The absolute error that so many ULPs can mean for such exact values.
double abs_error_bound(dtype type, double ulps, value_range exact_magnitude);

}  // namespace ulpgate
