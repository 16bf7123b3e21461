#include "validation/operator/failures/smallest_failure.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/criteria/objections.h"
#include "validation/files/json.h"
#include "validation/operator/experiment/further_launches.h"
#include "validation/operator/experiment/planner.h"
#include "validation/operator/experiment/scoring.h"
#include "validation/operator/failures/case_files.h"
#include "validation/operator/failures/shrinking.h"

namespace ulpgate {
namespace {

// "file:line: function" or "the tiling function sets": what stays the same when the shape changes.
std::string_view site_of(std::string_view fault) {
  const std::size_t line = fault.find(": ");
  return fault.substr(0,
                      line != std::string_view::npos ? fault.find(": ", line + 1) : fault.find_first_of("0123456789"));
}

std::optional<call_failure> fault_like(std::string_view first, experiment& trial, tensor_call& call) {
  try {
    trial.tested.run(call, {});
  } catch (const kernel_fault& fault) {
    if (site_of(fault.what()) == site_of(first)) return call_failure{};
  }
  return {};
}

std::optional<call_failure> wrong_result(std::size_t output, experiment& trial, tensor_call& call) {
  trial.tested.run(call, {});
  const std::vector<expected_output> all = trial.reference.expected(call);
  const std::vector<objection> found =
      objections_in(trial, samples_of_launch(trial, call, *std::ranges::find(all, output, &expected_output::position)));
  if (found.empty()) return {};
  if (!found[0].witness) return call_failure{};
  call_failure failure{.output_shape = call.outputs[output].shape.value()};
  const std::uint64_t index = found[0].witness->index / call.outputs[output].values_per_element();
  for (const std::uint64_t stride : row_major_strides(failure.output_shape))
    failure.place.push_back(index / stride % failure.output_shape[failure.place.size()]);
  return failure;
}

// The launches that may show the objection alone, the likeliest first.
std::vector<tensor_call> suspects(const experiment& trial, const cell& scored, const output_samples& samples) {
  std::vector<objection> all = scored.record.value().objections;
  for (const limit& each : trial.criterion_of(samples.position, samples.task).limits())
    std::ranges::move(objections_to(scored, each), std::back_inserter(all));
  const auto first = std::ranges::find_if(all, [](const objection& each) { return each.witness.has_value(); });
  const measurement& measured = scored.measured;
  const std::optional<element>& nan = measured.first[outcome::special_mismatch];
  const std::optional<element>& unwritten = nan ? nan : measured.worst;
  if (first == all.end() && (scored.record.value().unwritten.empty() || !unwritten)) return {};
  const element& witness = first != all.end() ? first->witness.value() : *unwritten;
  std::vector<tensor_call> calls;
  for (const auto& [row, origin] : samples.origins) {
    if (calls.empty() && origin.call && witness.note.ends_with(origin.launch)) calls.push_back(origin.call());
  }
  if (!witness.note.empty()) return calls;
  // The inputs are to blame, and not their place.
  for (const std::uint64_t length : {1, 4096}) {
    tensor_call& call = calls.emplace_back(trial.space.call_for(0, length));
    for (std::size_t column = 0; column < witness.inputs.size(); ++column)
      fill_cyclically(call.inputs[trial.space.free_inputs()[column]],
                      reinterpret_cast<const std::byte*>(&witness.inputs[column]), 1);
  }
  return calls;
}

}  // namespace

std::optional<failing_case> smallest_failure(experiment& trial, const cell& scored, const output_samples* samples) {
  if (trial.space.free_inputs().empty() || !trial.options.goldens.empty() || !trial.options.shrinks_failures) return {};
  std::vector<tensor_call> calls;
  if (trial.first_fault) {
    calls.push_back(trial.first_fault->call.without_results());
  } else if (samples != nullptr) {
    calls = suspects(trial, scored, *samples);
  }
  const auto failure_of = [&](tensor_call& call) -> std::optional<call_failure> {
    call.skips_checks = true;
    try {
      return trial.first_fault ? fault_like(trial.first_fault->message, trial, call)
                               : wrong_result(samples->position, trial, call);
    } catch (const std::exception&) {  // The subject or the reference does not take this call.
      return {};
    }
  };
  const shrinking_rules rules{.inputs = trial.space.free_inputs(),
                              .cuts_outputs = trial.space.has_given_output_shape(),
                              .failure_of = failure_of};
  for (tensor_call& call : calls) {
    const std::optional<call_failure> failure =
        std::ranges::all_of(call.inputs, &host_tensor::has_all_values) ? failure_of(call) : std::nullopt;
    if (!failure) continue;
    const auto saved = [&](const tensor_call& smallest) { return save_case(trial, scored.key, smallest); };
    // Host code or a reference may crash on a shape that it never expected.
    const std::optional<std::string> text = tried_apart(trial, [&] {
      const failing_case found = saved(shrunk(std::move(call), *failure, rules));
      return json::array({found.description, found.command}).dump();
    });
    if (!text) return saved(call);
    const json found = parse_json(*text);
    return failing_case{found[0], found[1]};
  }
  return {};
}

}  // namespace ulpgate
