// Ziv's strategy: try a cheap enclosure, and more precision only if it cannot decide. These are the tries in double.
#include "validation/score/result_score.h"

#include <bit>

#include "reference/shortcuts/anchor.h"
#include "reference/shortcuts/lattice.h"
#include "validation/score/enclosures.h"

namespace ulpgate {
namespace {

using number = reference::interval<double>;

constexpr double widest_single_error = 0x1p-16;
constexpr double widest_shared_error = 0x1p-20;

std::optional<result_score> try_double(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                                       std::uint64_t result, const number* exact, double widest) {
  const enclosures<double> known = enclosures_at<double>(
      task, unit, inputs,
      [&](std::span<const reference::exact_value> values) { return reference::enclose(*task.reference, values); },
      exact);
  const std::optional<finding<double>> found = judge<double>(task.rules, result, attempt_kind::early)(known);
  if (!found) return {};
  const double inner = std::abs(known.exact.low) < std::abs(known.exact.high) ? known.exact.low : known.exact.high;
  if (!found->error) return result_score{found->kind, false, {}, inner};
  if (!(found->error->high - found->error->low <= widest * (1 + found->error->low))) return {};
  return result_score{found->kind, true, {found->error->low, found->error->high}, inner};
}

std::optional<result_score> try_anchored(const scoring_task& task, std::span<const std::uint64_t> inputs,
                                         std::span<const reference::anchored> values, std::uint64_t result,
                                         double widest) {
  if (!task.takes_shortcuts || is_integer(task.rules.result)) return {};
  const auto [anchor, slope, offset] = reference::enclose_anchored(*task.reference, values);
  // The anchor must be short: its last 8 bits are 0.
  if (anchor == 0 || std::bit_cast<std::uint64_t>(anchor) % 256 != 0 || !offset.nonzero) return {};

  // No tie or power of two lies between a short anchor and the next double, so all values there score as that does.
  const double beside = std::nextafter(anchor, offset.is_negative() ? -HUGE_VAL : HUGE_VAL);
  const number sum = number(anchor) + offset;
  const number exact = offset.is_negative() ? -larger(-sum, number(-beside)) : larger(sum, number(beside));
  std::optional<result_score> found = try_double(task, unit_of::result, inputs, result, &exact, widest);
  if (!found || !found->has_error) return found;

  // The error is the exact gap between result and anchor, and the offset as a second part that is far smaller.
  const auto [precision, max_exponent] = format_of(task.rules.result);
  const int place = reference::last_place(magnitude_of(exact).low, precision, max_exponent);
  const number gap = number(anchor) - number(decode(task.rules.result, result).high);
  if (!gap.is_point() || place != reference::last_place(magnitude_of(exact).high, precision, max_exponent) ||
      (gap.low != 0 && magnitude_of(offset).high > std::abs(gap.low)))
    return {};
  const number tail = gap.low == 0 ? magnitude_of(offset) : gap.low > 0 ? offset : -offset;
  found->error.least = {{std::ldexp(std::abs(gap.low), -place), std::ldexp(tail.low, -place)}};
  found->error.most = {{std::ldexp(std::abs(gap.low), -place), std::ldexp(tail.high, -place)}};
  return found;
}

}  // namespace

void error_bounds::include(const error_bounds& other) {
  const auto raise = [](precise_error& bound, const precise_error& to) {
    if ((to.parts[0] - bound.parts[0]) + (to.parts[1] - bound.parts[1]) + (to.parts[2] - bound.parts[2]) > 0)
      bound = to;
  };
  raise(least, other.least);
  raise(most, other.most);
}

result_score score_result(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                          std::uint64_t result, const number* hint) {
  std::optional<result_score> found = try_double(task, unit, inputs, result, hint, widest_single_error);
  if (!found && hint != nullptr) found = try_double(task, unit, inputs, result, nullptr, widest_single_error);
  if (!found && unit == unit_of::result) found = score_anchored(task, inputs, result);
  return found ? *found : score_in_multiprecision(task, unit, inputs, result);
}

std::optional<result_score> score_anchored(const scoring_task& task, std::span<const std::uint64_t> inputs,
                                           std::uint64_t result) {
  reference::anchored values[most_inputs];
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const auto [high, low] = decode(task.inputs[at], inputs[at]);
    values[at] = {high, 0, low};
  }
  return try_anchored(task, inputs, values, result, widest_single_error);
}

std::optional<result_score> score_range(const scoring_task& task, std::uint64_t first, std::uint64_t last,
                                        std::uint64_t result) {
  const dtype type = task.inputs[0];
  const double a = decode(type, first).high;
  const double b = decode(type, last).high;
  const bool alike = std::isnan(a) == std::isnan(b) && is_subnormal(type, first) == is_subnormal(type, last) &&
                     is_out_of_domain(task.rules, a) == is_out_of_domain(task.rules, b);
  if (!alike) return {};
  const number range(std::min(a, b), std::max(a, b));
  const number exact = reference::enclose_range(*task.reference, range);
  const auto found = try_double(task, unit_of::result, {&first, 1}, result, &exact, widest_shared_error);

  // Where a function has all but reached its limit, a wrong result has nearly the same error over many binades.
  const bool is_flat = exact.high - exact.low < magnitude_of(exact).low * 0x1p-30;
  if (!is_flat || (found && found->error.rough_most() < 0.25)) return found;
  const auto finer =
      try_anchored(task, {&first, 1}, std::array{reference::anchored{0, 0, range}}, result, widest_shared_error);
  return finer ? finer : found;
}

precise_error attainable_error(const scoring_task& task, std::span<const double> input_quanta, double size,
                               const precise_error& most) {
  if (!task.takes_shortcuts || is_integer(task.rules.result)) return most;
  const auto [precision, max_exponent] = format_of(task.rules.result);
  // While the error is this small, the result is at least half the exact value, and so a multiple of half a ULP.
  if (!(most.value() > 0 && most.value() < (1 << (precision - 3)))) return most;
  const std::optional<reference::lattice> values = reference::lattice_of(*task.reference, input_quanta);
  if (!values) return most;
  const double quantum =
      std::min(std::ldexp(values->quantum, -reference::last_place(size, precision, max_exponent)), 0.5);
  const double denominator = values->denominator;
  if (quantum / denominator < 0x1p-20) return most;
  // Every error is a multiple of quantum / denominator. Round down to one, and divide out to three doubles.
  double rest = std::floor((most.parts[0] + most.parts[1]) * (1 + 0x1p-50) * denominator / quantum) * quantum;
  precise_error lowered;
  for (double& part : lowered.parts) {
    part = rest / denominator;
    rest = std::fma(-part, denominator, rest);
  }
  return lowered;
}

bool flushing_explains(scoring_task task, const element& found) {
  if (task.rules.flush || is_integer(task.rules.result)) return false;
  task.rules.flush = true;
  return score_result(task, unit_of::result, found.inputs, found.result).kind == outcome::flushed;
}

}  // namespace ulpgate
