// The elementary functions in multiprecision. Each precision has a source file of its own, to build in parallel.
#pragma once

#include "reference/interval/exponential_form.h"
#include "reference/interval/precise_step.h"

namespace ulpgate::reference {
namespace precise {

// Sums `first` and the terms after it until they no longer count. next_term(term, n) gives the nth from the one before.
template <class Real, class NextTerm>
Real series(const Real& first, NextTerm next_term) {
  Real sum = first;
  Real term = first;
  for (unsigned n = 1; term != 0 && ilogb(term) > ilogb(sum) - real_traits<Real>::rounding_bits - 8; ++n) {
    term = next_term(term, n);
    sum += term;
  }
  return sum;
}

// Beyond this the result is out of range, and an infinity or zero says so.
template <class Real>
Real bounded_exp(const Real& x) {
  constexpr double limit = 0.7 * real_traits<Real>::exponent_limit;
  return x > limit ? Real(HUGE_VAL) : x < -limit ? Real(0) : exp(x);
}

// The series take over where the plain forms would cancel more than 8 bits.
template <class Real>
Real exp_minus_one(const Real& x) {
  if (abs(x) > 0x1p-8) return bounded_exp(x) - 1;
  return series(x, [&](const Real& term, unsigned n) { return term * x / (n + 1); });
}

template <class Real>
Real log_of_one_plus(const Real& x) {
  if (abs(x) > 0x1p-8) return log(1 + x);
  return series(x, [&](const Real& term, unsigned n) { return -term * x * n / (n + 1); });
}

// erfc(x) for x > 3, by Laplace's continued fraction. The error after n levels falls as e^(-2 x sqrt(2n)) until n
// passes x^2, and as n! / (2 x^2)^n before.
template <class Real>
Real erfc_tail(const Real& x) {
  if (x > 3e4) return 0;
  const double digits = 0.7 * real_traits<Real>::rounding_bits;
  const double size = static_cast<double>(x);
  Real fraction = x;
  for (auto level = static_cast<unsigned>(digits * digits / (6 * size * size) + digits / std::log(size * size)) + 10;
       level > 0; --level) {
    fraction = x + ldexp(Real(level), -1) / fraction;
  }
  return bounded_exp<Real>(-x * x) / (fraction * boost::math::constants::root_pi<Real>());
}

// Every term of this series is positive, so nothing cancels.
template <class Real>
Real error_function(const Real& x) {
  if (abs(x) > 20) return x < 0 ? -1 : 1;  // Within 2^-580.
  const Real twice_square = 2 * x * x;
  const Real sum = series(x, [&](const Real& term, unsigned n) { return term * twice_square / (2 * n + 1); });
  return 2 * sum * bounded_exp<Real>(-x * x) / boost::math::constants::root_pi<Real>();
}

template <class Real>
Real odd_function(operation code, const Real& x) {
  switch (code) {
    case operation::sinh:
      return x > 1 ? (bounded_exp(x) - bounded_exp<Real>(-x)) / 2 : (exp_minus_one(x) - exp_minus_one<Real>(-x)) / 2;
    case operation::tanh: {
      const Real below = exp_minus_one<Real>(-2 * x);
      return -below / (below + 2);
    }
    case operation::asinh: return log_of_one_plus<Real>(x + x * x / (1 + sqrt(1 + x * x)));
    case operation::atanh: return log_of_one_plus<Real>(2 * x / (1 - x)) / 2;
    case operation::asin: return 2 * atan(x / (1 + sqrt((1 - x) * (1 + x))));
    case operation::atan: return atan(x);
    default: throw std::logic_error("this operation has no multiprecision function");
  }
}

}  // namespace precise

// Boost supplies exp, log, sin, cos and atan. The rest follow by identities that do not cancel.
template <unsigned Bits>
real<Bits> elementary(operation code, const real<Bits>& x) {
  using Real = real<Bits>;
  namespace constants = boost::math::constants;
  switch (code) {
    case operation::pi: return constants::pi<Real>();
    case operation::sin: return sin(x);
    case operation::cos: return cos(x);
    case operation::exp: return precise::bounded_exp(x);
    case operation::exp2: return precise::bounded_exp<Real>(x * constants::ln_two<Real>());
    case operation::expm1: return precise::exp_minus_one(x);
    case operation::log: return log(x);
    case operation::log2: return log(x) / constants::ln_two<Real>();
    case operation::log10: return log(x) / log(Real(10));
    case operation::log1p: return precise::log_of_one_plus(x);
    case operation::acos: return x == -1 ? constants::pi<Real>() : 2 * atan(sqrt((1 - x) / (1 + x)));
    case operation::cosh: return (precise::bounded_exp(x) + precise::bounded_exp<Real>(-x)) / 2;
    case operation::acosh: return precise::log_of_one_plus<Real>(x - 1 + sqrt((x - 1) * (x + 1)));
    case operation::erf: return precise::error_function(x);
    case operation::erfc: return x > 3 ? precise::erfc_tail(x) : 1 - precise::error_function(x);
    default: return x < 0 ? -precise::odd_function<Real>(code, -x) : precise::odd_function(code, x);
  }
}

// Boost 1.74's functions read these limits, which it fills in at first use without a lock. A second thread could see
// an unfinished epsilon, and cut a series short.
template <class Real>
void prepare_limits() {
  using number = boost::multiprecision::number<typename Real::backend_type, boost::multiprecision::et_on>;
  using limits = std::numeric_limits<number>;
  [[maybe_unused]] static const number filled[] = {limits::epsilon(),   limits::round_error(), limits::infinity(),
                                                   limits::quiet_NaN(), limits::min(),         limits::max()};
}

// As apply, but a rational step that may have come back to a short number is taken to be that number. 0.3 * 5 is then
// 1.5, so that rint of it can be decided.
template <class Real>
auto snapping_rationals(const formula& definition) {
  return [&definition, is_rational = std::vector<bool>(definition.steps().size(), true)](
             const step& next, const interval<Real>& a, const interval<Real>& b, const interval<Real>& c) mutable {
    using enum operation;
    interval<Real> value = apply(next, a, b, c);
    if (value.is_point()) return value;
    const bool stays_rational =
        std::ranges::count(std::array{neg, abs, add, sub, mul, div, min, max, where}, next.code) != 0 &&
        std::all_of(next.operands, next.operands + arity_of(next.code),
                    [&](int at) -> bool { return is_rational[at]; });
    is_rational[definition.position_of(next)] = stays_rational;
    return stays_rational ? snapped(value).value_or(value) : value;
  };
}

template <class Real>
interval<Real> apply_precisely(const step& next, const interval<Real>& a, const interval<Real>& b,
                               const interval<Real>& c) {
  prepare_limits<Real>();
  return apply(next, a, b, c);
}

template <class Real>
interval<Real> enclose_precisely(const formula& definition, std::span<const exact_value> inputs) {
  prepare_limits<Real>();
  if constexpr (std::is_same_v<Real, longest_real>) {
    return evaluate_at<Real>(definition, inputs, snapping_rationals<Real>(definition));
  } else {
    return evaluate_at<Real>(definition, inputs, apply<Real>);
  }
}

}  // namespace ulpgate::reference
