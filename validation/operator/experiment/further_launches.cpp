#include "validation/operator/experiment/further_launches.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/operator/experiment/allowances.h"
#include "validation/operator/experiment/planner.h"
#include "validation/operator/experiment/scoring.h"
#include "validation/operator/experiment/tensor_data.h"
#include "validation/usage_error.h"

namespace ulpgate {

std::string how_to_leave_out(special_kind kind) {
  return fmt::format(" (not run with --leave-out {})", row_of(kind).name);
}

output_samples samples_of_launch(const experiment& trial, const tensor_call& call, const expected_output& expected) {
  output_samples samples = trial.samples_for(expected, call);
  samples.add_launch(call, expected, {});
  if (expected.kind == reference_kind::values &&
      trial.criterion_of(samples.position, samples.task).uses_stepwise_rule())
    samples.allowances = allowances_for(trial, call, expected);
  return samples;
}

bool further_launches::run_everyday(const call_shapes& shapes) {
  tensor_call call = trial_.space.call_for(shapes);
  return run(call, draw_quickly(trial_, call));
}

bool further_launches::run(tensor_call& call, const std::string& data) {
  constexpr std::uint64_t longest_scored_after_failure = 1 << 14;
  const auto is_long = [](const host_tensor& input) { return input.elements() > longest_scored_after_failure; };
  if (cell_fails_ && !trial_.reference.is_elementwise() && std::ranges::any_of(call.inputs, is_long)) {
    trial_.covered.leave_out("the results of long launches, since the cell fails already");
    return trial_.try_to_run(call);
  }
  // The reference says what the operator is meant for, so it is asked first.
  std::vector<expected_output> all;
  if (const planned_call planned = plan_call(trial_, {}, call);
      planned.is_accepted() && !planned.output_elements.empty()) {
    if (planned.most_elements > most_tensor_elements) return false;
    for (host_tensor& output : call.outputs) output.reshape(output.shape.value());
    if (all = expected(call); all.empty()) return false;
  }
  if (!trial_.try_to_run(call)) return false;
  if (all.empty()) all = expected(call);
  judge(call, all, {.launch = fmt::format("with {}{}", call.text(), data)});
  return true;
}

void further_launches::judge(const tensor_call& call, row_origin origin) {
  judge(call, expected(call), std::move(origin));
}

void further_launches::judge(const tensor_call& call, const std::vector<expected_output>& all, row_origin origin) {
  constexpr std::uint64_t most_kept_results = 1 << 20;
  for (const expected_output& each : all) {
    if (call.outputs[each.position].values() == 0 ||
        objections_in(trial_, samples_of_launch(trial_, call, each)).empty())
      continue;
    cell_fails_ = true;
    if (kept_results_ > most_kept_results) {
      trial_.covered.leave_out("in the figures, the failing launches after the first million results");
      continue;
    }
    kept_results_ += call.outputs[each.position].values();
    origin.call = [kept = std::make_shared<tensor_call>(call.without_results())] { return kept->without_results(); };
    keep_(call, each, origin);
  }
}

std::vector<expected_output> further_launches::expected(const tensor_call& call) {
  try {
    return trial_.reference.expected(call);
  } catch (const usage_error& error) {
    if (!std::exchange(has_reference_refused_, true))
      trial_.notes.push_back(fmt::format("the reference refused a call: {}", error.what()));
    trial_.covered.leave_out("calls that the reference refuses");
    return {};
  }
}

}  // namespace ulpgate
