// Shortcuts for runs of consecutive inputs. Each reads every result, but evaluates the reference only a few times.
// docs/scoring.md says why each is certain.
#pragma once

#include <optional>
#include <vector>

#include "reference/shortcuts/expansion.h"
#include "validation/score/batch_scorer.h"

namespace ulpgate {

// The work space of one thread. What no shortcut fits goes to `batches`.
class run_scorer {
 public:
  run_scorer(const scoring_task& task, batch_scorer& batches) : task_(task), batches_(batches) {}

  // As batch_scorer::score, for a chunk of consecutive inputs of 16 bits or more.
  error_bounds score(const chunk& values, measurement& total);

 private:
  // A run lies in one binade. A method that returns nothing has counted nothing.
  error_bounds score_run(const chunk_slice& run, measurement& total);
  std::optional<error_bounds> score_plateaus(const chunk_slice& run, measurement& total);
  std::optional<error_bounds> score_periodic_run(const chunk_slice& run, const reference::run_values& exact,
                                                 measurement& total);
  std::optional<error_bounds> score_smooth_run(const chunk_slice& run, const reference::taylor_model& exact,
                                               double shift, measurement& total);
  std::optional<error_bounds> score_anchored_run(const chunk_slice& run, const reference::taylor_model& inputs,
                                                 measurement& total);

  const scoring_task& task_;
  batch_scorer& batches_;
  std::vector<result_score> plateau_scores_;
  std::vector<reference::taylor_model> cubics_;
};

}  // namespace ulpgate
