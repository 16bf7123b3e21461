// What rounding each step of a formula, as it was written, can do to its value. Both answers are formulas themselves.
#pragma once

#include <optional>
#include <vector>

#include "reference/formula/formula.h"

namespace ulpgate::reference {

struct stepwise_arithmetic {
  int precision;                   // A constant that needs more bits is rounded.
  double relative_error;           // How far a step may be off, relative to its scale.
  std::vector<bool> whole_inputs;  // Those that are integers.
};

// The largest term. An input has none. A step has the larger of its own magnitude and each argument's scale times the
// step's derivative by that argument. A step that never rounds, such as a negation, adds no magnitude of its own.
formula scale_of(const formula& definition, const stepwise_arithmetic& arithmetic);

enum class jump : std::uint8_t {
  comparison,
  rounding,            // Of a step such as floor or rint.
  rounding_of_result,  // Those, and then the result's to an integer.
};

// The formula, with each rounded argument of such a jump moved by `shift` times its scale. Empty if there is none.
std::optional<formula> with_jumps_moved(const formula& definition, const stepwise_arithmetic& arithmetic, jump kind,
                                        double shift);

}  // namespace ulpgate::reference
