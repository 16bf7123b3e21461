// What a result is scored against.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "reference/formula/formula.h"
#include "validation/score/rules.h"

namespace ulpgate {

constexpr std::size_t most_inputs = 16;

struct scoring_task {
  std::vector<dtype> inputs;
  scoring_rules rules;
  std::shared_ptr<const reference::formula> reference;
  std::shared_ptr<const reference::formula> scale;  // Where results can cancel.
  bool takes_shortcuts = true;  // Those in the shortcuts/ folders, whose error bounds are proved by hand.
};

// Whose last place is the unit of error.
enum class unit_of : std::uint8_t { result, scale };

}  // namespace ulpgate
