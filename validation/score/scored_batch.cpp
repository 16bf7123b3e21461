#include "validation/score/scored_batch.h"

#include <algorithm>

#include "reference/interval/enclose.h"
#include "validation/score/error_kernels.h"
#include "validation/score/units.h"

namespace ulpgate {
namespace {

// The judge encloses an error e to widest_error_slack * (1 + e).
double uncertainty(const scored_batch& batch, double error) {
  return batch.judged.empty() ? batch.slack + error * float_error_slack : 2 * widest_error_slack * (1 + error);
}

value_range around(double value, double margin) { return {std::max(value - margin, 0.0), value + margin}; }

// Twice the unit, since the true value may lie in the next binade.
double absolute_uncertainty(const scored_batch& batch, std::size_t lane, double error) {
  return uncertainty(batch, error) * 2 * unit_at(batch.task.rules.result, batch.exact[lane]);
}

}  // namespace

bool scored_batch::may_exceed(double ulps) const {
  const double edge = ulps - 2 * uncertainty(*this, ulps);
  return count_errors_above(errors, padded(count), static_cast<float>(std::clamp(edge, no_error / 2.0, 1e38))) != 0;
}

bool scored_batch::is_undecided(std::size_t lane) const {
  const auto found = std::ranges::lower_bound(judged, lane, {}, [](const auto& entry) { return entry.first; });
  return found != judged.end() && found->first == lane && found->second.kind == outcome::undecided;
}

value_range scored_batch::ulp_error(std::size_t lane) const {
  const value_range error = around(errors[lane], uncertainty(*this, errors[lane]));
  return {error.low, errors[lane] < 3e38F ? error.high : HUGE_VAL};  // A float cannot hold more.
}

value_range scored_batch::abs_error(std::size_t lane) const {
  if (is_integer(task.rules.result)) return ulp_error(lane);  // It may be taken modulo 2^n.
  const double distance = std::abs(results[lane] - exact[lane]);
  return around(distance, absolute_uncertainty(*this, lane, 0) + distance * 4 * widest_error_slack);
}

value_range scored_batch::exact_magnitude(std::size_t lane) const {
  return around(std::abs(exact[lane]), absolute_uncertainty(*this, lane, errors[lane]));
}

double scored_batch::input_magnitude(std::size_t lane) const {
  double largest = 0;
  for (const reference::ball_array& input : inputs.first(task.reference->variables().size()))
    largest = std::isnan(input.value[lane]) ? HUGE_VAL : std::max(largest, std::abs(input.value[lane]));
  return largest;
}

double scored_batch::position(std::size_t lane) const {
  return task.reference->variables().size() == 1 ? inputs[0].value[lane] : input_magnitude(lane);
}

std::vector<std::uint64_t> scored_batch::input_bits(std::size_t lane) const {
  std::vector<std::uint64_t> bits(task.reference->variables().size());
  for (std::size_t at = 0; at < bits.size(); ++at)
    bits[at] = bits_at(task.inputs[at], values.inputs[at], first - values.first + lane);
  return bits;
}

std::uint64_t scored_batch::result_bits(std::size_t lane) const {
  return bits_at(task.rules.result, values.results, first - values.first + lane);
}

value_range exact_magnitude_over(const reference::formula& definition, value_range inputs) {
  const auto size = magnitude_of(reference::enclose_range(definition, {inputs.low, inputs.high}));
  return size.is_special() ? value_range{0, HUGE_VAL} : value_range{size.low, size.high};
}

double abs_error_bound(dtype type, double ulps, value_range exact_magnitude) {
  return ulps * unit_at(type, std::min(exact_magnitude.high, format_of(type).largest()));
}

}  // namespace ulpgate
