// Scores one result, with as much precision as it takes.
#pragma once

#include <optional>
#include <span>

#include "reference/series.h"
#include "validation/score/measurement.h"
#include "validation/score/task.h"

namespace ulpgate {

struct settled {
  outcome kind = outcome::undecided;
  bool has_error = false;
  double least_error = 0;
  double most_error = 0;
  double exact = 0;  // Approximate.
};

// The outcome is certain, and the error is enclosed to about 2^-16 ULP or better. `hint`, if given, holds the
// reference's value.
settled settle(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs, std::uint64_t result,
               const reference::interval<double>* hint = nullptr);

// The same for one result that all inputs from `first` to `last` share. Empty unless they all score alike.
std::optional<settled> settle_range(const scoring_task& task, std::uint64_t first, std::uint64_t last,
                                    std::uint64_t result);

// Always in multiprecision, so the answer is the same on every host. The index is left 0.
element score_precisely(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                        std::uint64_t result);

// The second element's error is in ULPs of the data's scale. The inputs are left empty.
std::array<element, 2> score_statistic(reference::statistic which, const reference::groups& data,
                                       const scoring_rules& rules, std::uint64_t result);

// Whether declaring flushing would explain this result.
bool flushing_explains(scoring_task task, const element& found);

}  // namespace ulpgate
