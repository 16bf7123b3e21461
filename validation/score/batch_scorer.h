// Scores results a batch at a time, against the reference in ball arithmetic. Those that the balls leave open are
// scored one by one.
#pragma once

#include <functional>
#include <optional>

#include "reference/arrays/arrays.h"
#include "validation/score/error_kernels.h"
#include "validation/score/scored_batch.h"

namespace ulpgate {

// Some lanes of a chunk.
struct chunk_slice {
  const chunk& values;
  std::size_t offset;
  std::size_t count;
  int binade = -1;  // As binade_of gives it, if all its inputs share one.

  static chunk_slice all_of(const chunk& values) { return {.values = values, .offset = 0, .count = values.count}; }
  chunk_slice part(std::size_t from, std::size_t length) const { return {values, offset + from, length, binade}; }
  std::uint64_t first() const { return values.first + offset; }
};

// Whether an error of at most `most` could become the worst. It must reach `least`, a lower bound on the largest error,
// and exceed the worst so far, since the earlier element wins a tie.
bool may_be_worst(const precise_error& most, const precise_error& least, const std::optional<element>& worst);

// The work space of one thread.
class batch_scorer {
 public:
  batch_scorer(const scoring_task& task, unit_of unit);

  // Adds all to `total` but the count, the digest and the worst element.
  error_bounds score(const chunk_slice& lanes, measurement& total, const batch_observer& observer = {});

  // Replaces `worst` by a later element whose error is larger. Nothing below `least` can be the largest.
  void find_worst(const chunk& values, const precise_error& least, std::optional<element>& worst);

  // What is known of an error array, as error_kernels.h defines it.
  struct rough_errors {
    error_summary summary;
    double slack;         // How far each may be off, in ULPs.
    bool may_be_excused;  // Flushing or the domain may explain a result that is not the nearest.
  };

  // A caller that has a faster way to the errors writes them to errors(), and then calls tally_given.
  static constexpr std::size_t most_errors = 4096;  // So that they stay in the first-level cache.
  float* errors() { return errors_.data(); }
  error_bounds tally_given(const chunk_slice& part, const rough_errors& given, measurement& total);

  // Counts `times` results with this outcome, of which the first is at `lane`.
  void count_outcome(const chunk_slice& part, std::size_t lane, outcome kind, std::uint64_t times, measurement& total);

  const void* results_of(const chunk_slice& part) const;
  std::uint64_t result_at(const chunk_slice& part, std::size_t lane) const;

 private:
  error_bounds score_batch(const chunk_slice& part, measurement& total, const batch_observer& observer);
  error_bounds tally(const chunk_slice& part, const rough_errors& given, measurement& total);
  error_bounds refer_to_judge(const chunk_slice& part, float tie_window, bool may_be_excused, measurement& total);
  void add_summary(const chunk_slice& part, const error_summary& summary, measurement& total);
  std::span<const std::uint64_t> inputs_at(const chunk_slice& part, std::size_t lane);

  const scoring_task& task_;
  unit_of unit_;
  reference::array_evaluator reference_;
  std::optional<reference::array_evaluator> scale_;
  std::vector<double> decoded_;
  std::vector<reference::ball_array> input_balls_;
  std::vector<float> errors_;
  std::vector<std::uint64_t> lane_inputs_;

  // Of the latest batch.
  reference::ball_array exact_;
  double slack_ = 0;
  std::vector<std::pair<std::size_t, result_score>> judged_;
};

}  // namespace ulpgate
