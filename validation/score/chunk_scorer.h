// Scores a chunk of results by the cheapest means that is certain.
#pragma once

#include <functional>
#include <optional>

#include "reference/arrays.h"
#include "validation/score/error_kernels.h"
#include "validation/score/scored_block.h"

namespace ulpgate {
namespace reference {
struct expansion;
struct run_values;
}  // namespace reference

// Whether an error of at most `most` could be the largest, which is at least `least` and not a tie with `worst`.
bool may_be_worst(const precise_error& most, const precise_error& least, const std::optional<element>& worst);

// The work space of one thread.
class chunk_scorer {
 public:
  chunk_scorer(const scoring_task& task, unit_of unit);

  // Adds all to `total` but the count, the digest and the worst element.
  error_bounds score(const chunk& values, measurement& total, const block_observer& observer = {});

  // Replaces `worst` by a later element whose error is larger. Nothing below `least` can be the largest.
  void find_worst(const chunk& values, const precise_error& least, std::optional<element>& worst);

 private:
  struct block {
    const chunk& values;
    std::size_t offset;
    std::size_t count;
    int binade;  // Of all its inputs, or -1.

    std::uint64_t first() const { return values.first + offset; }
    block part(std::size_t from, std::size_t length) const { return {values, offset + from, length, binade}; }
  };
  static constexpr std::size_t most_errors = 4096;  // At a time, so that they stay in the first-level cache.

  // Shortcuts for consecutive inputs of one binade, in runs.cpp. One that returns nothing has counted nothing.
  error_bounds score_run(const block& run, measurement& total);
  std::optional<error_bounds> score_plateaus(const block& run, measurement& total);
  std::optional<error_bounds> score_periodic_run(const block& run, const reference::run_values& exact,
                                                 measurement& total);
  std::optional<error_bounds> score_smooth_run(const block& run, const reference::expansion& exact, double shift,
                                               measurement& total);
  std::optional<error_bounds> score_anchored_run(const block& run, const reference::expansion& inputs,
                                                 measurement& total);

  error_bounds score_blocks(const block& parts, measurement& total, const block_observer& observer);
  error_bounds score_block(const block& part, measurement& total, const block_observer& observer);
  error_bounds tally(const block& part, error_summary summary, double slack, bool may_be_excused, measurement& total);
  error_bounds refer_to_judge(const block& part, float tie_window, bool may_be_excused, measurement& total);
  void add_summary(const block& part, const error_summary& summary, measurement& total);
  void note(const block& part, std::size_t lane, outcome kind, std::uint64_t times, measurement& total);
  std::span<const std::uint64_t> inputs_at(const block& part, std::size_t lane);
  const void* results_of(const block& part) const;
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
