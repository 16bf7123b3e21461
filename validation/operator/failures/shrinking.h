// Makes a failing call smaller, by cutting one axis at a time.
#pragma once

#include <functional>
#include <optional>

#include "validation/tensors/host_tensor.h"

namespace ulpgate {

struct call_failure {
  // The place of a wrong result in its output, by axis. Empty for a fault.
  shape_type place;
  shape_type output_shape;
};

struct shrinking_rules {
  std::vector<std::size_t> inputs;  // Those that may be cut.
  bool cuts_outputs = false;        // The subject does not work out their shapes.
  // Runs the call. Empty if it does not fail, or fails in another way.
  std::function<std::optional<call_failure>(tensor_call&)> failure_of;
};

// The result fails too. Faults in tails come and go with the length, so a smaller call may still exist.
tensor_call shrunk(tensor_call call, call_failure failure, const shrinking_rules& rules);

}  // namespace ulpgate
