// A formula over a run of evenly spaced inputs, as one polynomial with an error bound.
#pragma once

#include <optional>

#include "reference/formula/formula.h"
#include "reference/shortcuts/taylor.h"

namespace ulpgate::reference {

// The inputs first + i * spacing, for i below n, a power of two. Input i lies at t = 2i/n - 1.
taylor_model evenly_spaced(double first, double spacing, std::size_t n);

struct run_values {
  taylor_model curve;
  // If not 0, the curve is an exact line of one sign, and the formula rounds it to a multiple of this power of two.
  double quantum = 0;
};

// Empty where the formula is not finite on all n inputs. Near a kink or a pole the radius is large, and the caller
// should try shorter runs or single inputs.
std::optional<run_values> expand(const formula& definition, const taylor_model& inputs, std::size_t n);

}  // namespace ulpgate::reference
