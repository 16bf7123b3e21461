// Interval arithmetic that recognises exact results. One template serves double and both multiprecision types.
#pragma once

#include <algorithm>
#include <utility>

#include "reference/interval/real.h"

namespace ulpgate::reference {

// Equal ends are one exact value, which may be infinite or NaN. Otherwise the value is a real number between them.
template <class Real>
struct interval {
  Real low = 0;
  Real high = 0;
  bool nonzero = false;  // Also where an end has underflowed to zero.
  bool unknown = false;  // Nothing is known: it may even be NaN.

  interval() = default;
  interval(const Real& value) : low(value), high(value), nonzero(value != 0) {}
  interval(Real lower, Real upper, bool known_nonzero = false)
      : low(std::move(lower)), high(std::move(upper)), nonzero(known_nonzero || low > 0 || high < 0) {}

  static interval nan() { return Real(std::nan("")); }
  static interval anything() {
    interval all(-HUGE_VAL, HUGE_VAL);
    all.unknown = true;
    return all;
  }

  bool is_nan() const { return isnan(low); }
  bool is_point() const { return low == high; }
  bool is_infinite() const { return isinf(low) && is_point(); }
  bool is_special() const { return unknown || is_nan() || is_infinite(); }
  bool has_known_sign() const { return nonzero || (is_point() && signbit(low) == signbit(high)); }
  bool is_negative() const { return nonzero ? low < 0 : static_cast<bool>(signbit(low)); }  // Given a known sign.
};

// Holds every real number that rounds to `value` with a relative error of 2^-bits.
template <class Real>
interval<Real> around(const Real& value, int bits = real_traits<Real>::rounding_bits) {
  constexpr int limit = real_traits<Real>::exponent_limit;
  const Real magnitude = abs(value);
  interval<Real> result;
  if (isinf(value) || (value != 0 && ilogb(value) > limit)) {
    result = {ldexp(Real(1), limit), HUGE_VAL};
  } else if (value == 0 || ilogb(value) < -limit) {
    result = {0, ldexp(Real(2), -limit), true};
  } else {
    const Real slack = ldexp(magnitude, -bits);
    result = {magnitude - slack, magnitude + slack};
  }
  return signbit(value) ? -result : result;
}

template <class Real>
interval<Real> operator-(const interval<Real>& a) {
  interval<Real> result = a;
  result.low = -a.high;
  result.high = -a.low;
  return result;
}

// Orders -0 below +0.
template <class Real>
bool precedes(const Real& a, const Real& b) {
  return a < b || (a == b && signbit(a) && !signbit(b));
}

template <class Real>
interval<Real> hull(const interval<Real>& a, const interval<Real>& b) {
  return {std::min(a.low, b.low, precedes<Real>), std::max(a.high, b.high, precedes<Real>),
          a.nonzero && b.nonzero && a.is_negative() == b.is_negative()};
}

// Operations on two ends. An infinite end stands for a huge real number.
namespace ends {

template <class Real>
bool is_in_exponent_range(const Real& value) {
  return value != 0 && !isinf(value) && std::abs(ilogb(value)) <= real_traits<Real>::exponent_limit;
}

template <class Real>
interval<Real> sum(const Real& a, const Real& b) {
  if (a == 0 && b == 0) return Real(signbit(a) && signbit(b) ? -0.0 : 0.0);
  const Real value = a + b;
  if (value == 0) return Real(0);
  if (isinf(a) || isinf(b) || (!isinf(value) && real_traits<Real>::is_exact_sum(a, b, value))) return value;
  // a + b exceeds a if b is positive, however small b is, and so on.
  interval<Real> result = around(value);
  for (const auto& [term, other] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
    if (*other > 0) result.low = std::max(result.low, *term);
    if (*other < 0) result.high = std::min(result.high, *term);
  }
  return result;
}

template <class Real>
Real with_sign_of_product(double magnitude, const Real& a, const Real& b) {
  return signbit(a) != signbit(b) ? -magnitude : magnitude;
}

template <class Real>
interval<Real> product(const Real& a, const Real& b) {
  if (a == 0 || b == 0) return with_sign_of_product(0, a, b);
  const Real value = a * b;
  if (isinf(a) || isinf(b) || (is_in_exponent_range(value) && real_traits<Real>::is_exact_product(a, b, value)))
    return value;
  return around(value);
}

template <class Real>
interval<Real> quotient(const Real& a, const Real& b) {
  if (a == 0 || isinf(b)) return with_sign_of_product(0, a, b);
  if (b == 0 || isinf(a)) return with_sign_of_product(HUGE_VAL, a, b);
  const Real value = a / b;
  const Real back = value * b;
  if (back == a && is_in_exponent_range(a) && is_in_exponent_range(value) &&
      real_traits<Real>::is_exact_product(value, b, back))
    return value;
  return around(value);
}

template <class Real>
interval<Real> root(const Real& a) {
  if (a == 0 || isinf(a)) return a;
  const Real value = sqrt(a);
  const Real back = value * value;
  return back == a && is_in_exponent_range(a) && real_traits<Real>::is_exact_product(value, value, back)
             ? interval<Real>(value)
             : around(value);
}

template <class Real, class Function>
interval<Real> all_pairs(const interval<Real>& a, const interval<Real>& b, Function function) {
  interval<Real> result = function(a.low, b.low);
  const bool a_wide = precedes(a.low, a.high);
  const bool b_wide = precedes(b.low, b.high);
  if (a_wide) result = hull(result, function(a.high, b.low));
  if (b_wide) result = hull(result, function(a.low, b.high));
  if (a_wide && b_wide) result = hull(result, function(a.high, b.high));
  result.nonzero = a.nonzero && b.nonzero;
  return result;
}

}  // namespace ends

// Where an operand is infinite or NaN, or a divisor is zero, IEEE 754 decides from the operands' classes alone.
template <class Real, class Function>
interval<Real> by_class(const interval<Real>& a, const interval<Real>& b, Function function) {
  if (a.is_nan() || b.is_nan()) return interval<Real>::nan();
  if (!a.has_known_sign() || !b.has_known_sign()) return interval<Real>::anything();
  const auto stand_in = [](const interval<Real>& x) {
    return std::copysign(x.is_infinite() ? HUGE_VAL : x.nonzero ? 1 : 0, x.is_negative() ? -1 : 1);
  };
  return Real(function(stand_in(a), stand_in(b)));
}

template <class Real>
interval<Real> operator+(const interval<Real>& a, const interval<Real>& b) {
  if (a.is_special() || b.is_special()) {
    if (a.is_nan() || b.is_nan()) return interval<Real>::nan();
    if (a.unknown || b.unknown) return interval<Real>::anything();
    return a.is_infinite() && b.is_infinite() && a.low != b.low ? interval<Real>::nan() : a.is_infinite() ? a : b;
  }
  if (a.is_point() && b.is_point() && a.has_known_sign() && b.has_known_sign()) return ends::sum(a.low, b.low);
  const bool same_side = (a.low >= 0 && b.low >= 0) || (a.high <= 0 && b.high <= 0);
  return {ends::sum(a.low, b.low).low, ends::sum(a.high, b.high).high, same_side && (a.nonzero || b.nonzero)};
}

template <class Real>
interval<Real> operator-(const interval<Real>& a, const interval<Real>& b) {
  return a + -b;
}

template <class Real>
interval<Real> operator*(const interval<Real>& a, const interval<Real>& b) {
  if (a.is_special() || b.is_special()) return by_class(a, b, [](double x, double y) { return x * y; });
  return ends::all_pairs(a, b, ends::product<Real>);
}

template <class Real>
interval<Real> operator/(const interval<Real>& a, const interval<Real>& b) {
  if (a.is_special() || b.is_special() || !b.nonzero) return by_class(a, b, [](double x, double y) { return x / y; });
  return ends::all_pairs(a, b, ends::quotient<Real>);
}

template <class Real>
interval<Real> magnitude_of(const interval<Real>& a) {
  if (a.unknown || a.is_nan()) return a;
  const Real low = abs(a.low);
  const Real high = abs(a.high);
  return {a.low < 0 && a.high > 0 ? Real(0) : std::min(low, high), std::max(low, high), a.nonzero};
}

template <class Real>
interval<Real> root_of(const interval<Real>& a) {
  if (a.unknown || a.is_nan()) return a;
  if (a.low < 0) return a.nonzero ? interval<Real>::nan() : interval<Real>::anything();
  const interval<Real> lower = ends::root(a.low);
  return precedes(a.low, a.high) ? interval<Real>(lower.low, ends::root(a.high).high, a.nonzero) : lower;
}

// NaN wins, and -0 orders below +0.
template <class Real>
interval<Real> larger(const interval<Real>& a, const interval<Real>& b) {
  if (a.is_nan() || b.is_nan()) return interval<Real>::nan();
  if (a.unknown || b.unknown) return interval<Real>::anything();
  if (!precedes(a.low, b.high)) return a;
  if (!precedes(b.low, a.high)) return b;
  return {std::max(a.low, b.low, precedes<Real>), std::max(a.high, b.high, precedes<Real>)};
}

}  // namespace ulpgate::reference
