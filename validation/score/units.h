// Sizes of error that follow from a type alone.
#pragma once

#include <cmath>

#include "reference/real.h"
#include "validation/score/encoding.h"

namespace ulpgate {

// One ULP of a finite value.
inline double unit_at(dtype type, double value) {
  const auto [precision, max_exponent] = format_of(type);
  return is_integer(type) ? 1 : std::ldexp(1, reference::last_place(value, precision, max_exponent));
}

// How many ULPs the roundings of a sound computation add up to. Long sums and large exponents are done in float.
constexpr double ordinary_ulps(dtype type) { return size_of(type) == 2 ? 4 : 128; }

// An absolute error that underflow explains. Half's is its smallest normal number. The others' leaves room for a step
// that underflows and is then multiplied by 2^26.
constexpr double underflow_error(dtype type) { return type == dtype::f16 ? 0x1p-14 : 0x1p-100; }

// An error of this many ULPs leaves no correct digit.
constexpr double total_loss_ulps(dtype type) { return 1 << (format_of(type).precision - 2); }

// Inputs up to this magnitude count as neighbours of zero.
inline double near_zero_in(dtype type) { return is_integer(type) ? 1 : format_of(type).smallest_normal(); }

}  // namespace ulpgate
