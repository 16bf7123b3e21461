#include "validation/operator/experiment/allowances.h"

#include <algorithm>
#include <cmath>

namespace ulpgate {
namespace {

// At least one step of bf16, and so far above the working type's errors that a noisy kernel cannot excuse itself.
constexpr double least_move_of_stored_inputs = 0x1p-7;

std::vector<double> results_for_moved_inputs(tensor_subject& tested, const tensor_call& call, std::size_t position,
                                             const input_move& move) {
  tensor_call moved{call.inputs, call.outputs, call.cores};
  std::uint64_t place = 0;
  for (host_tensor& input : moved.inputs) {
    const std::vector<double> values = is_integer(input.type) ? std::vector<double>() : values_of(input);
    for (std::size_t at = 0; at < values.size(); ++at)
      set_bits_at(input.type, input.bytes.data(), at, encode(input.type, move(place++, values[at])));
  }
  // These inputs are ours. Where the subject does not take them, it is not to blame, and they explain nothing.
  try {
    tested.run(moved, {});
  } catch (const refused_call&) {
    return values_of(call.outputs[position]);
  } catch (const kernel_fault&) {
    return values_of(call.outputs[position]);
  }
  return values_of(moved.outputs[position]);
}

// The reference may have been computed in the `given` type. Its roundings get half of what a kernel's would, and its
// terms may cancel in that type.
std::vector<double> allowances_with_rounded_reference(launch_values launch, working_precision working, dtype given) {
  // In half, a divisor that overflows makes 0 of a quotient of up to this, if the dividend is below 16.
  const double lost_to_overflow = given == dtype::f16 ? 0x1p-12 : 0;
  std::vector<double> slack;
  for (std::size_t at = 0; at < launch.exact.size(); ++at) {
    double& exact = launch.exact[at];
    slack.push_back(exact == 0             ? std::max(lost_to_overflow, plain_allowance(given, 0))
                    : std::isfinite(exact) ? plain_allowance(given, exact) / 2
                                           : 0);
    if (std::abs(launch.results[at] - exact) <= slack[at]) exact = launch.results[at];
  }
  const auto precision = [](dtype type) { return format_of(type).precision; };
  launch.type = std::ranges::min(launch.type, given, {}, precision);
  working.type = std::ranges::min(working.type, given, {}, precision);
  std::vector<double> allowances = cancellation_allowances(launch, working);
  for (std::size_t at = 0; at < allowances.size(); ++at) {
    if (slack[at] != 0)
      allowances[at] = slack[at] + std::max(allowances[at], plain_allowance(launch.type, launch.exact[at]));
  }
  return allowances;
}

}  // namespace

std::vector<double> allowances_for(const experiment& trial, const tensor_call& call, const expected_output& expected) {
  const host_tensor& output = call.outputs[expected.position];
  const auto column_values = [&](std::size_t at) {
    return at < expected.columns.size()
               ? values_of({.type = expected.variables[at].type, .bytes = expected.columns[at]})
               : std::vector<double>();
  };
  launch_values launch{
      .type = output.type, .results = values_of(output), .exact = column_values(0), .given_scales = column_values(1)};
  if (const auto largest = std::ranges::max_element(call.inputs, {}, &host_tensor::values);
      largest != call.inputs.end()) {
    const shape_type& shape = largest->shape.value();
    launch.largest_input = values_of(*largest);
    launch.longest_sum =
        std::max(shape.empty() ? 1 : shape.back(), largest->values() / std::max<std::uint64_t>(output.values(), 1));
  }

  launch.evaluate = expected.recompute;
  if (!launch.evaluate) {  // A file has no values for other inputs, so the subject stands in for it.
    launch.least_move = least_move_of_stored_inputs;
    launch.evaluate = [&](const input_move& move) {
      return results_for_moved_inputs(trial.tested, call, expected.position, move);
    };
  }
  const dtype given = expected.variables[0].type;
  const bool is_rounded = given != dtype::f64 && !is_integer(given) && !is_integer(output.type);
  return is_rounded ? allowances_with_rounded_reference(std::move(launch), trial.working(), given)
                    : cancellation_allowances(launch, trial.working());
}

}  // namespace ulpgate
