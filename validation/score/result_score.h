// Scores one result, with as much precision as it takes.
#pragma once

#include <optional>
#include <span>

#include "reference/interval/interval.h"
#include "validation/score/measurement.h"
#include "validation/score/task.h"

namespace ulpgate {

constexpr float no_error = -1;

// An error, or the largest of a set, lies between these. Both are no_error if there is none.
struct error_bounds {
  precise_error least{{no_error}};
  precise_error most{{no_error}};

  error_bounds() = default;
  error_bounds(double low, double high) : least{{low}}, most{{high}} {}

  double rough_least() const { return least.parts[0] + least.parts[1]; }
  double rough_most() const { return most.parts[0] + most.parts[1]; }
  void include(const error_bounds& other);
};

struct result_score {
  outcome kind = outcome::undecided;
  bool has_error = false;
  error_bounds error;
  double exact = 0;  // Approximate.
};

// The outcome is certain, and the error is enclosed to about 2^-16 ULP or better. `hint`, if given, holds the
// reference's value.
result_score score_result(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                          std::uint64_t result, const reference::interval<double>* hint = nullptr);

// A shortcut. Where the exact value lies just beside a number of few bits, as tanh(30) does beside 1, it bounds the
// error finely enough to tell which of two is larger. Otherwise it is empty.
std::optional<result_score> score_anchored(const scoring_task& task, std::span<const std::uint64_t> inputs,
                                           std::uint64_t result);

// As score_result, for one result that all inputs from `first` to `last` share. Empty unless they all score alike.
std::optional<result_score> score_range(const scoring_task& task, std::uint64_t first, std::uint64_t last,
                                        std::uint64_t result);

// A shortcut. Where the formula's values lie on a lattice, so do the errors, and `most` can be lowered to the nearest
// possible one. Each input is a multiple of its quantum, and no exact value has a larger ULP than `size` has.
precise_error attainable_error(const scoring_task& task, std::span<const double> input_quanta, double size,
                               const precise_error& most);

// Always in multiprecision, so the answer is the same on every host. The index is left 0.
element score_precisely(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                        std::uint64_t result);

// Whether declaring flushing would explain this result.
bool flushing_explains(scoring_task task, const element& found);

}  // namespace ulpgate
