// A step that joins many elements. In a formula's steps it is a further input, after the formula's own.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace ulpgate::reference {

enum class reducer : std::uint8_t { sum, mean, max, min, count, cumsum };

struct reduction {
  reducer kind = reducer::sum;
  int operand = 0;                 // A step.
  std::vector<int> axes;           // Empty for all. A negative one counts from the end.
  std::optional<bool> keeps_axes;  // With a length of 1. Empty where the formula does not say.

  bool operator==(const reduction&) const = default;
};

struct reduction_list {
  int first_input = 0;
  std::vector<reduction> all;  // Each uses only earlier ones.
  bool is_used = false;        // Also by a call that then had an error.
};

}  // namespace ulpgate::reference
