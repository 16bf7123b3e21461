// Asks the host code what it makes of some shapes, with no launch.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

enum class host_answer : std::uint8_t { accepts, refuses, faults };

struct planned_call {
  call_shapes shapes;
  host_answer answer = host_answer::refuses;
  launch_plan plan;
  std::vector<std::uint64_t> output_elements;  // Empty if the subject does not plan them.
  std::uint64_t most_elements = 0;             // Of any tensor.

  bool is_accepted() const { return answer == host_answer::accepts; }
};

planned_call plan_call(const experiment& trial, const call_shapes& shapes);
// For an outline whose outputs may have been given shapes.
planned_call plan_call(const experiment& trial, const call_shapes& shapes, tensor_call& outline);

// Up to this many elements, the answer is also a refusal if the reference does not take the call.
constexpr std::uint64_t longest_referred = 1 << 17;
planned_call plan_and_refer(const experiment& trial, const call_shapes& shapes);

// Runs `job` in another process, and returns what it does unless it crashes. It is for calls that the operator may
// never be given, where a crash is no failure.
std::optional<std::string> tried_apart(const experiment& trial, const std::function<std::string()>& job);
bool host_survives(const experiment& trial, const std::function<void()>& probes);

}  // namespace ulpgate
