#include "validation/score/value_range.h"

#include <algorithm>

namespace ulpgate {

value_range value_range::magnitudes() const {
  return {contains(0) ? 0 : std::min(std::abs(low), std::abs(high)), std::max(std::abs(low), std::abs(high))};
}

void input_spans::add(value_range inputs) {
  if (std::isnan(inputs.low)) {
    has_nan = true;
    return;
  }
  for (const value_range span : spans) {
    if (span.low <= inputs.low && inputs.high <= span.high) return;
  }
  const auto lies_apart = [&](double lower, double upper) {
    const value_range sizes = value_range{lower, upper}.magnitudes();
    return lower < upper && sizes.high > 2 * std::max(sizes.low, near_zero);
  };
  inputs = {inputs.low + 0.0, inputs.high + 0.0};  // Without a -0, which would depend on the order.
  const auto first =
      std::ranges::partition_point(spans, [&](value_range span) { return lies_apart(span.high, inputs.low); });
  const auto end =
      std::find_if(first, spans.end(), [&](value_range span) { return lies_apart(inputs.high, span.low); });
  if (first == end) {
    spans.insert(first, inputs);
    return;
  }
  *first = {std::min(first->low, inputs.low), std::max(end[-1].high, inputs.high)};
  spans.erase(first + 1, end);
}

void input_spans::merge(const input_spans& other) {
  near_zero = std::max(near_zero, other.near_zero);
  has_nan = has_nan || other.has_nan;
  for (const value_range span : other.spans) add(span);
}

}  // namespace ulpgate
