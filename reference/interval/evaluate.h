// The steps of a formula in interval arithmetic.
#pragma once

#include <tuple>
#include <type_traits>

#include "reference/formula/formula.h"
#include "reference/interval/interval.h"

namespace ulpgate::reference {
namespace steps {

// The result of exp2, log2 or log10 where it is rational and may be representable.
template <class Real>
bool exact_power(operation code, const Real& x, interval<Real>& result) {
  if (code == operation::exp2 && floor(x) == x && abs(x) < real_traits<Real>::exponent_limit) {
    result = Real(ldexp(Real(1), static_cast<int>(x)));
    return true;
  }
  if (code == operation::log2 && x == ldexp(Real(1), ilogb(x))) {
    result = Real(ilogb(x));
    return true;
  }
  double power = 10;
  for (int exponent = 1; code == operation::log10 && exponent <= 22; ++exponent, power *= 10) {
    if (x != power) continue;
    result = Real(exponent);
    return true;
  }
  return false;
}

template <class Real>
interval<Real> monotone_at(operation code, const Real& x) {
  const monotone_function facts = monotone_facts(code);
  if (x == facts.known_input) return facts.known_result == facts.known_input ? x : Real(facts.known_result);
  if (x == facts.domain[0] || x == facts.domain[1]) {  // A limit is infinite, whole or a multiple of pi.
    const double limit = elementary(code, static_cast<double>(x));
    if (limit == std::floor(limit)) return Real(limit);
  }
  interval<Real> result;
  if (exact_power(code, x, result)) return result;
  result = around(elementary(code, x), real_traits<Real>::function_bits);
  if (result.low < facts.range[0]) result.low = facts.range[0];
  if (result.high > facts.range[1]) result.high = facts.range[1];
  return result;
}

template <class Real>
interval<Real> monotone(operation code, const interval<Real>& given) {
  interval<Real> x = code == operation::cosh ? magnitude_of(given) : given;
  if (x.unknown || x.is_nan()) return x;
  const monotone_function facts = monotone_facts(code);
  const bool below = x.high < facts.domain[0] || (facts.domain[0] == 0 && x.nonzero && x.low < 0);
  if (below || x.low > facts.domain[1]) return interval<Real>::nan();
  if (x.low < facts.domain[0] || x.high > facts.domain[1]) return interval<Real>::anything();

  interval<Real> first = monotone_at(code, x.low);
  if (!precedes(x.low, x.high)) return first;
  const interval<Real> last = monotone_at(code, x.high);
  const auto at_pole = [&](const interval<Real>& value, const Real& end) {
    return value.is_infinite() && !isinf(end) && !(end == 0 && x.nonzero);
  };
  if (at_pole(first, x.low) || at_pole(last, x.high)) return interval<Real>::anything();
  interval<Real> result = hull(first, last);
  result.nonzero = result.nonzero || (facts.known_input == 0 && (facts.known_result != 0 || x.nonzero));
  return result;
}

// The slope of both is at most 1. In Boost, reducing the argument costs an error that grows with it; the C
// library reduces exactly.
template <class Real>
interval<Real> sine_or_cosine(operation code, const interval<Real>& x) {
  if (x.unknown || x.is_nan()) return x;
  if (x.is_infinite()) return interval<Real>::nan();
  if (x.is_point() && x.low == 0) return code == operation::sin ? x : interval<Real>(Real(1));
  constexpr int bits = real_traits<Real>::function_bits;
  constexpr bool reduces_exactly = std::is_same_v<Real, double>;
  const Real size = magnitude_of(x).high;
  const Real error = reduces_exactly ? Real(0) : ldexp(code == operation::sin ? size : Real(size + 1), -bits);
  if (!(error < 1 && x.high - x.low < 1)) return {-1, 1};
  const Real value = elementary(code, x.low);
  const Real slack = 2 * ((reduces_exactly ? ldexp(abs(value), -bits) : error) + (x.high - x.low));
  return {std::max<Real>(value - slack, -1), std::min<Real>(value + slack, 1)};
}

template <class Real>
interval<Real> whole_power(interval<Real> base, int exponent) {
  interval<Real> result = Real(1);
  for (int rest = std::abs(exponent); rest != 0; rest /= 2) {
    if (rest % 2 != 0) result = result * base;
    base = magnitude_of(base) * magnitude_of(base);
  }
  return exponent < 0 ? interval<Real>(Real(1)) / result : result;
}

template <class Real>
interval<Real> power(const interval<Real>& a, const interval<Real>& b) {
  if ((b.is_point() && b.low == 0) || (a.is_point() && a.low == 1)) return Real(1);
  if (a.unknown || b.unknown) return interval<Real>::anything();
  if (a.is_nan() || b.is_nan()) return interval<Real>::nan();
  const bool whole = b.is_point() && floor(b.low) == b.low;
  const bool odd = whole && floor(ldexp(b.low, -1)) != ldexp(b.low, -1);
  if (b.is_infinite() && a.is_point() && a.low == -1) return Real(1);
  if (whole && abs(b.low) <= 4096) return whole_power(a, static_cast<int>(b.low));
  if (!a.has_known_sign()) return interval<Real>::anything();
  if (a.is_negative() && !whole && (b.is_point() || (floor(b.low) == floor(b.high) && floor(b.low) != b.low))) {
    if (a.nonzero && !a.is_infinite()) return interval<Real>::nan();
  } else if (a.is_negative() && !whole) {
    return interval<Real>::anything();
  }
  const interval<Real> base = magnitude_of(a);
  const Real doubled = ldexp(b.low, 1);
  if (b.is_point() && floor(doubled) == doubled && abs(doubled) <= 4096)
    return whole_power(root_of(base), static_cast<int>(doubled));
  const interval<Real> result = monotone(operation::exp2, b * monotone(operation::log2, base));
  return a.is_negative() && odd ? -result : result;
}

// 1 or 0, or both where the operands are too close to tell.
template <class Real>
interval<Real> comparison(operation code, const interval<Real>& a, const interval<Real>& b) {
  if (a.is_nan() || b.is_nan()) return Real(code == operation::not_equal ? 1 : 0);
  if (a.unknown || b.unknown) return {0, 1};
  const auto strictly_below = [](const interval<Real>& x, const interval<Real>& y) {
    const bool touch_is_open = x.high == 0 ? x.nonzero || y.nonzero : isinf(x.high) && !(x.is_point() && y.is_point());
    return x.high < y.low || (x.high == y.low && touch_is_open);
  };
  const bool same = a.is_point() && b.is_point() && a.low == b.low;
  const bool below = strictly_below(a, b);
  const bool above = strictly_below(b, a);
  bool yes = same;
  bool no = below || above;
  if (code == operation::not_equal) std::swap(yes, no);
  if (code == operation::less) std::tie(yes, no) = std::pair<bool, bool>(below, a.low >= b.high);
  if (code == operation::less_equal) std::tie(yes, no) = std::pair<bool, bool>(a.high <= b.low, above);
  return {yes ? 1.0 : 0.0, no && !yes ? 0.0 : 1.0};
}

// A number equals itself, however wide its interval is.
template <class Real>
interval<Real> self_comparison(operation code, const interval<Real>& a) {
  if (a.unknown || a.is_nan()) return comparison(code, a, a);
  return Real(code == operation::equal || code == operation::less_equal ? 1 : 0);
}

template <class Real>
interval<Real> choice(const interval<Real>& condition, const interval<Real>& a, const interval<Real>& b) {
  if (condition.nonzero) return a;
  if (condition.is_point()) return b;
  return a.is_special() || b.is_special() ? interval<Real>::anything() : hull(a, b);
}

template <class Real>
interval<Real> rounded(const step& how, const interval<Real>& x) {
  if (x.is_special()) return x;
  const auto at = [&](Real end) {
    // A value that is only known to be tiny, or huge, rounds as 2^-limit or 2^limit does.
    constexpr int limit = real_traits<Real>::exponent_limit;
    if (end == 0 && x.nonzero) end = ldexp(Real(x.is_negative() ? -1 : 1), -limit);
    if (how.code == operation::to_integer) return isinf(end) ? end : to_integer(end, how.mode);
    if (isinf(end)) end = ldexp(Real(end < 0 ? -1 : 1), limit);
    return quantize(end, how.precision, how.max_exponent, how.mode);
  };
  const interval<Real> result(at(x.low), at(x.high));
  const bool may_overflow =
      how.code == operation::quantize && !result.is_point() && (isinf(result.low) || isinf(result.high));
  return may_overflow ? interval<Real>::anything() : result;
}

}  // namespace steps

template <class Real>
interval<Real> apply(const step& next, const interval<Real>& a, const interval<Real>& b, const interval<Real>& c) {
  switch (next.code) {
    case operation::constant: return Real(next.constant);
    case operation::pi: return around(elementary(operation::pi, Real(0)));
    case operation::neg: return -a;
    case operation::abs: return magnitude_of(a);
    case operation::sqrt: return root_of(a);
    case operation::to_integer:
    case operation::quantize: return steps::rounded(next, a);
    case operation::sin:
    case operation::cos: return steps::sine_or_cosine(next.code, a);
    case operation::add: return a + b;
    case operation::sub: return a - b;
    case operation::mul: return next.operands[0] == next.operands[1] ? magnitude_of(a) * magnitude_of(a) : a * b;
    case operation::div: return a / b;
    case operation::pow: return steps::power(a, b);
    case operation::max: return larger(a, b);
    case operation::min: return -larger(-a, -b);
    case operation::where: return steps::choice(a, b, c);
    case operation::less:
    case operation::less_equal:
    case operation::equal:
    case operation::not_equal:
      return next.operands[0] == next.operands[1] ? steps::self_comparison(next.code, a)
                                                  : steps::comparison(next.code, a, b);
    default: return steps::monotone(next.code, a);  // It throws for any other operation.
  }
}

template <class Real>
interval<Real> interval_of(const exact_value& value) {
  const interval<Real> high = Real(value.high);
  return value.low == 0 ? high : high + interval<Real>(Real(value.low));
}

}  // namespace ulpgate::reference
