// What a result is scored against.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "reference/arrays/array_kernels.h"
#include "reference/formula/formula.h"
#include "validation/score/rules.h"

namespace ulpgate {

constexpr std::size_t most_inputs = 16;

struct scoring_task {
  std::vector<dtype> inputs;
  scoring_rules rules;
  std::shared_ptr<const reference::formula> reference;
  std::shared_ptr<const reference::formula> scale;  // Where results can cancel.
  // The methods whose error bounds are proved by hand; docs/scoring.md lists them. They are only there for speed.
  bool takes_shortcuts = true;

  reference::sine_method sines() const {
    return takes_shortcuts ? reference::sine_method::sum_rule : reference::sine_method::library;
  }
};

// Whose last place is the unit of error.
enum class unit_of : std::uint8_t { result, scale };

}  // namespace ulpgate
