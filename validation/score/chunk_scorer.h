// Scores a chunk of results by the cheapest means that is certain.
#pragma once

#include <functional>
#include <optional>

#include "reference/arrays.h"
#include "validation/score/error_kernels.h"
#include "validation/score/settle.h"

namespace ulpgate {

struct chunk {
  std::uint64_t first = 0;
  std::size_t count = 0;
  std::span<const void* const> inputs;
  const void* results = nullptr;
  bool consecutive = false;  // There is one input, whose bits are its index.
};

// The largest error of a set lies between these. Both are negative if no result has an error.
struct error_bounds {
  double least = no_error;
  double most = no_error;

  void include(const error_bounds& other) {
    least = std::max(least, other.least);
    most = std::max(most, other.most);
  }
};

// A block as an observer sees it. The error is no_error where there is none, and infinite where the result is a
// special mismatch or undecided.
struct scored_block {
  std::uint64_t first;
  std::size_t count;
  std::span<const reference::ball_array> inputs;
  const double* results;
  const double* exact;  // Approximate.
  const float* errors;
};
using block_observer = std::function<void(const scored_block&)>;

// The work space of one thread.
class chunk_scorer {
 public:
  chunk_scorer(const scoring_task& task, unit_of unit);

  // Adds all to `total` but the count, the digest and the worst element.
  error_bounds score(const chunk& values, measurement& total, const block_observer& observer = {});

  // Replaces `worst` by a later element whose error is larger. Nothing below `least` can be the largest.
  void find_worst(const chunk& values, double least, std::optional<element>& worst);

 private:
  struct block {
    const chunk& values;
    std::size_t offset;
    std::size_t count;
    int binade;  // Of all its inputs, or -1.
  };

  std::optional<error_bounds> score_constant_run(const block& run, measurement& total);
  std::optional<error_bounds> score_smooth_run(const block& run, measurement& total);
  error_bounds score_block(const block& part, measurement& total, const block_observer& observer);
  error_bounds tally(const block& part, double slack, bool check_inputs, measurement& total);
  error_bounds refer_to_judge(const block& part, float tie_window, bool check_inputs, measurement& total);
  void add_summary(const block& part, const error_summary& summary, measurement& total);
  void note(const block& part, std::size_t lane, outcome kind, std::uint64_t times, measurement& total);
  std::span<const std::uint64_t> inputs_at(const block& part, std::size_t lane);
  std::uint64_t result_at(const block& part, std::size_t lane) const;

  const scoring_task& task_;
  unit_of unit_;
  reference::array_evaluator reference_;
  std::optional<reference::array_evaluator> scale_;
  std::vector<double> decoded_;
  std::vector<reference::ball_array> input_balls_;
  std::vector<float> errors_;
  std::vector<std::uint64_t> lane_inputs_;

  // Of the latest block.
  reference::ball_array exact_;
  double slack_ = 0;
  std::vector<std::pair<std::size_t, settled>> judged_;
};

}  // namespace ulpgate
