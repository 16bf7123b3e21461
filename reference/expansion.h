// A formula over a run of evenly spaced inputs, as one cubic with an error bound.
#pragma once

#include <array>
#include <optional>

#include "reference/formula.h"
#include "reference/interval.h"

namespace ulpgate::reference {

// At input i of n, with t = 2i/n - 1, the value lies within `radius` of c[0] + c[1] t + c[2] t^2 + c[3] t^3.
// The radius covers evaluating that in double, fused or not, and is 0 only where the evaluation is exact.
// It says nothing about the sign of a zero.
struct expansion {
  std::array<double, 4> c{};
  double radius = 0;

  interval<double> range(std::size_t n) const;
};

// The inputs are first + i * spacing, and n is a power of two. Empty where the formula is not finite on all of them.
// Near a kink or a pole the radius is large, and the caller should score input by input.
std::optional<expansion> expand(const formula& definition, double first, double spacing, std::size_t n);

}  // namespace ulpgate::reference
