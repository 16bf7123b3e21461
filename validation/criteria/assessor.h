// Holds each result of a sweep to a limit.
#pragma once

#include "validation/criteria/limit.h"
#include "validation/criteria/stepwise.h"
#include "validation/sweep/sweep.h"

namespace ulpgate {

// What a result is computed from, where that is a whole tensor and not the reference's variables.
struct tensor_extent {
  double largest_magnitude;
  double length;
};

// What is known about a subject beyond its results.
struct subject_knowledge {
  working_precision working;
  std::span<const double> row_allowances;  // See stepwise_rule.
  // For a dump beside a model: whether a conforming device may give this result.
  std::function<bool(const scored_batch&, std::size_t lane)> is_in_device_band;
  std::span<const tensor_extent> row_extents;
};

// As sweep(), with an assessment for each distinct limit.
measurement sweep_against(std::span<const limit> limits, const subject_knowledge& known, const scoring_task& task,
                          const input_set& inputs, const subject& compute, sweep_options options);

}  // namespace ulpgate
