// Sizes of error that follow from a type alone.
#pragma once

#include <algorithm>
#include <bit>

#include "validation/score/encoding.h"

namespace ulpgate {

// One ULP of a finite value. It is worked out for each result that is far off, and ldexp is too slow for that.
inline double unit_at(dtype type, double value) {
  if (is_integer(type)) return 1;
  const auto [precision, max_exponent] = format_of(type);
  const auto power_of_two = [](int exponent) { return std::bit_cast<double>(std::int64_t{exponent + 1023} << 52); };
  const int exponent = static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52 & 0x7ff) - 1023;
  return power_of_two(std::max(exponent, 1 - max_exponent)) * power_of_two(1 - precision);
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
