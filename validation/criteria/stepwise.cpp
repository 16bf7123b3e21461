#include "validation/criteria/stepwise.h"

#include <algorithm>

#include "reference/interval/enclose.h"
#include "reference/stepwise.h"
#include "validation/score/units.h"

namespace ulpgate {
namespace {

std::vector<reference::exact_value> input_values(const scored_batch& batch, std::size_t lane) {
  std::vector<reference::exact_value> values;
  for (const std::uint64_t bits : batch.input_bits(lane))
    values.push_back(decode(batch.task.inputs[values.size()], bits));
  return values;
}

// A scale that is not known, or not finite, excuses nothing.
double least_of(const reference::interval<double>& scale) { return scale.is_special() ? 0 : magnitude_of(scale).low; }

}  // namespace

dtype working_precision::for_result(dtype result) const {
  const auto precision = [](dtype each) { return format_of(each).precision; };
  return is_integer(result) ? std::ranges::min(type, rounded_from, {}, precision)
                            : std::ranges::max(result, type, {}, precision);
}

double cancellation_allowance(dtype type, double scale, double ulps) {
  // A scale that is a power of two may be computed just below it, which would halve its ULP. The factor prevents that.
  return scale > 0 && std::isfinite(scale) ? ulps * unit_at(type, scale * (1 + 0x1p-20)) : 0;
}

double plain_allowance(dtype result, double exact) {
  return is_integer(result) ? 0.5 : std::max(ordinary_ulps(result) * unit_at(result, exact), underflow_error(result));
}

stepwise_rule::stepwise_rule(const scoring_task& task, const working_precision& working,
                             std::span<const double> row_allowances)
    : result_(task.rules.result),
      scale_type_(task.scale && !is_integer(result_) ? result_ : working.for_result(result_)),
      row_allowances_(row_allowances) {
  if (!row_allowances.empty()) return;
  const int precision = format_of(working.for_result(result_)).precision;
  const double last_place = std::ldexp(1, 1 - precision);
  reference::stepwise_arithmetic arithmetic{precision, ordinary_ulps(working.for_result(result_)) * last_place};
  std::ranges::transform(task.inputs, std::back_inserter(arithmetic.whole_inputs), is_integer);
  const bool is_whole = is_integer(result_);
  if (!is_whole) scale_ = task.scale ? *task.scale : scale_of(*task.reference, arithmetic);
  const auto allow = [&](reference::jump kind, double margin) {
    for (const double shift : {-margin, margin}) {
      if (auto moved = with_jumps_moved(*task.reference, arithmetic, kind, shift)) moved_.push_back(std::move(*moved));
    }
  };
  allow(is_whole ? reference::jump::rounding_of_result : reference::jump::rounding, arithmetic.relative_error);
  // A threshold is a constant or a short product, so one rounding is all that can move it.
  if (!is_whole) allow(reference::jump::comparison, last_place);
}

double stepwise_rule::rounding_ulps() const { return is_integer(result_) ? 0.5 : ordinary_ulps(result_); }
double stepwise_rule::underflow_allowance() const { return is_integer(result_) ? 0 : underflow_error(result_); }

double stepwise_rule::allowance_for(double least_scale) const {
  return cancellation_allowance(scale_type_, least_scale, ordinary_ulps(scale_type_));
}

double stepwise_rule::batch_allowances::at(std::size_t lane) {
  if (!rule_.row_allowances_.empty()) return rule_.row_allowances_[batch_.first + lane];
  if (!rule_.scale_) return 0;
  if (scales_.value == nullptr)
    scales_ = rule_.evaluators_.own(*rule_.scale_, batch_.task.sines())(batch_.inputs, batch_.count);
  const double scale = std::abs(scales_.value[lane]);
  const bool is_known = scales_.radius == nullptr || scales_.radius[lane] <= scale * 0x1p-30;
  return rule_.allowance_for(is_known ? scale : least_of(enclose(*rule_.scale_, input_values(batch_, lane))));
}

double stepwise_rule::allowance_throughout(value_range inputs) const {
  return scale_ ? allowance_for(least_of(enclose_range(*scale_, {inputs.low, inputs.high}))) : 0;
}

bool stepwise_rule::crosses_jump(const scored_batch& batch, std::size_t lane, double allowance) const {
  const double result = batch.results[lane];
  const double exact = batch.exact[lane];
  return std::ranges::any_of(moved_, [&](const reference::formula& moved) {
    const reference::interval<double> other = enclose(moved, input_values(batch, lane));
    if (other.is_special() || other.high - other.low > plain_allowance(result_, other.low)) return false;
    if (is_integer(result_)) return result >= std::min(exact, other.low) && result <= std::max(exact, other.high);
    return std::abs(result - other.low) <= std::max(allowance, plain_allowance(result_, other.low));
  });
}

bool stepwise_rule::rounds_across_overflow(double result, double exact) const {
  if (is_integer(result_)) return false;
  const float_format format = format_of(result_);
  const double beyond = std::ldexp(2, format.max_exponent);
  return std::abs(std::clamp(result, -beyond, beyond) - exact) <= plain_allowance(result_, format.largest());
}

}  // namespace ulpgate
