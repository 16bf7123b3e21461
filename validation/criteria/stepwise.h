// The stepwise rule: a result may be about as far off as its reference would be, computed step by step at the
// precision that the subject works in. docs/verdict.md states it.
#pragma once

#include <span>

#include "reference/arrays/arrays.h"
#include "validation/common/per_thread.h"
#include "validation/score/scored_batch.h"

namespace ulpgate {

// How the subject computes, as far as that is known.
struct working_precision {
  dtype type = dtype::f32;          // The narrowest in which it did arithmetic.
  dtype rounded_from = dtype::f32;  // The type that an integer result was rounded from.
  bool rounds_floats = true;        // False if it is known to do no float arithmetic.

  // The type in which a result's terms are held to cancel. It is never narrower than a float result's.
  dtype for_result(dtype result) const;
};

// The absolute error that is admitted for terms of this size. `ulps` is ordinary_ulps(type) unless a sum is long.
double cancellation_allowance(dtype type, double scale, double ulps);
// The larger of the terms for rounding and for underflow.
double plain_allowance(dtype result, double exact);

// Any thread may use it.
class stepwise_rule {
 public:
  // `row_allowances` is for a reference that is no formula: the term for cancellation, by index.
  stepwise_rule(const scoring_task& task, const working_precision& working, std::span<const double> row_allowances);

  double rounding_ulps() const;
  double underflow_allowance() const;

  // The term for cancellation, which the first call for a batch works out for all its lanes.
  class batch_allowances {
   public:
    batch_allowances(const stepwise_rule& rule, const scored_batch& batch) : rule_(rule), batch_(batch) {}
    double at(std::size_t lane);
    bool are_known() const { return scales_.value != nullptr; }

   private:
    const stepwise_rule& rule_;
    const scored_batch& batch_;
    reference::ball_array scales_;
  };
  // The least such term for a range of a formula's only input.
  double allowance_throughout(value_range inputs) const;

  // Whether a sound computation may have taken the other side of a jump: a comparison, or a rounding to an integer.
  bool crosses_jump(const scored_batch& batch, std::size_t lane, double allowance) const;
  // Whether a special mismatch is only a rounding error across the threshold of overflow.
  bool rounds_across_overflow(double result, double exact) const;

 private:
  double allowance_for(double least_scale) const;

  dtype result_;
  dtype scale_type_;
  std::span<const double> row_allowances_;
  std::optional<reference::formula> scale_;
  std::vector<reference::formula> moved_;  // With the arguments of its jumps moved down, and up.
  mutable per_thread<reference::array_evaluator> evaluators_;
};

}  // namespace ulpgate
