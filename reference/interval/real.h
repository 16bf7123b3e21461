// What interval arithmetic needs of a number type, for double. multiprecision.h has the same for Boost's types.
#pragma once

#include <cmath>

#include "reference/formula/elementary.h"

namespace ulpgate::reference {

// Unqualified calls then reach these for double, and Boost's by argument-dependent lookup.
using std::abs;
using std::floor;
using std::ilogb;
using std::isinf;
using std::isnan;
using std::ldexp;
using std::signbit;
using std::sqrt;

template <class Real>
struct real_traits;

template <>
struct real_traits<double> {
  static constexpr int rounding_bits = 52;    // A rounded operation is within 2^-rounding_bits, relatively.
  static constexpr int function_bits = 47;    // See library_error.
  static constexpr int exponent_limit = 900;  // Beyond 2^+-limit a value is only known to be huge or tiny.

  static bool is_exact_sum(double a, double b, double sum) { return sum - a == b && sum - b == a; }
  static bool is_exact_product(double a, double b, double product) { return std::fma(a, b, -product) == 0; }
};

// The neighbour of x among the integers, in the given direction. A zero keeps the sign of x.
template <class Real>
Real to_integer(const Real& x, direction mode) {
  const Real magnitude = abs(x);
  Real result = floor(magnitude);
  if (result != magnitude) {
    const Real rest = magnitude - result;
    const Real halved = ldexp(result, -1);
    const bool odd = floor(halved) != halved;
    bool away = false;
    switch (mode) {
      case direction::rint: away = rest > 0.5 || (rest == 0.5 && odd); break;
      case direction::round: away = rest >= 0.5; break;
      case direction::floor: away = x < 0; break;
      case direction::ceil: away = x > 0; break;
      case direction::odd: away = !odd; break;
      case direction::trunc: break;
    }
    if (away) result += 1;
  }
  return signbit(x) ? Real(-result) : result;
}

// The exponent of the last place of x, in a binary format whose smallest normal exponent is 1 - max_exponent.
template <class Real>
int last_place(const Real& x, int precision, int max_exponent) {
  const int lowest = 1 - max_exponent;
  const int exponent = x == 0 ? lowest : static_cast<int>(ilogb(x));
  return (exponent > lowest ? exponent : lowest) - precision + 1;
}

// x rounded once to such a format, with subnormals and IEEE 754's overflow.
template <class Real>
Real quantize(const Real& x, int precision, int max_exponent, direction mode) {
  if (isinf(x) || isnan(x)) return x;
  const int place = last_place(x, precision, max_exponent);
  Real rounded = ldexp(to_integer<Real>(ldexp(x, -place), mode), place);
  if (rounded == 0 || ilogb(rounded) <= max_exponent) return rounded;
  const bool to_infinity =
      mode == direction::rint || mode == direction::round || mode == (x > 0 ? direction::ceil : direction::floor);
  const double limit = to_infinity ? HUGE_VAL : std::ldexp(2 - std::ldexp(1, 1 - precision), max_exponent);
  return x > 0 ? limit : -limit;
}

}  // namespace ulpgate::reference
