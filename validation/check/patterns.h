// Where the bad results of a dump lie, and what they have in common.
#pragma once

#include <string>

#include "validation/sweep/sweep.h"

namespace ulpgate {

constexpr std::size_t most_listed_results = 10;

// Of a part of the results. A result is bad if its error is above the threshold, or it is a special mismatch.
struct bad_results {
  std::uint64_t count = 0;
  std::uint64_t first = UINT64_MAX;
  std::uint64_t zeros = 0;
  std::uint64_t subnormal = 0;  // An input or the exact value is.
  std::uint64_t fit_in_16_bits = 0;
  std::vector<std::pair<float, std::uint64_t>> leaders;  // The largest errors, bad or not, negated; and their indices.

  void add(const scoring_task& task, const scored_batch& batch, float threshold);
  void merge(const bad_results& other);
};

std::vector<std::string> name_patterns(const bad_results& bad, float threshold, const scoring_task& task,
                                       const input_set& inputs, const subject& results);

}  // namespace ulpgate
