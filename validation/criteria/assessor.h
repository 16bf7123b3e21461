// Holds each result of a sweep to a limit.
#pragma once

#include "validation/criteria/limit.h"
#include "validation/criteria/stepwise.h"
#include "validation/sweep/series_sweep.h"
#include "validation/sweep/sweep.h"

namespace ulpgate {

// What is known about a subject beyond its results.
struct subject_knowledge {
  working_precision working;
  std::span<const double> row_allowances;  // See stepwise_rule.
  // For a dump beside a model: whether a conforming device may give this result.
  std::function<bool(const scored_batch&, std::size_t lane)> is_in_device_band;
};

// As sweep() and sweep_series(), with an assessment for each distinct limit.
measurement sweep_against(std::span<const limit> limits, const subject_knowledge& known, const scoring_task& task,
                          const input_set& inputs, const subject& compute, sweep_options options);
measurement sweep_series_against(std::span<const limit> limits, const series_task& task, std::size_t passes);

}  // namespace ulpgate
