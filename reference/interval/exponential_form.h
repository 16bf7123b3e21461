// A formula whose steps overflow or underflow every number type although its value does not, such as
// exp(x) / (1 + exp(x)) at 1e30. Each step is then held as factor * e^exponent, so that the exponents can cancel.
#pragma once

#include <span>

#include "reference/formula/interpret.h"
#include "reference/interval/evaluate.h"

namespace ulpgate::reference {

template <class Real>
class exponential_form {
 public:
  using number = interval<Real>;

  exponential_form() = default;
  exponential_form(number factor, number exponent = Real(0))
      : factor_(std::move(factor)),
        exponent_(factor_.is_special() || is_zero(factor_) ? Real(0) : std::move(exponent)) {}

  // It may be known only to be huge or tiny.
  number value() const { return factor_in(Real(0)); }

  static exponential_form of(const step& next, const exponential_form& a, const exponential_form& b,
                             const exponential_form& c) {
    using enum operation;
    const operation code = next.code;
    if (code == neg || code == abs) return {plain(next, a.factor_), a.exponent_};
    if (code == sqrt) return {plain(next, a.factor_), a.exponent_ * number(Real(0.5))};
    if (code == mul) return {plain(next, a.factor_, b.factor_), a.exponent_ + b.exponent_};
    if (code == div) return {plain(next, a.factor_, b.factor_), a.exponent_ - b.exponent_};
    if (code == add || code == sub || code == min || code == max) return with_one_exponent(next, a, b);
    if (code == where && (a.factor_.nonzero || a.factor_.is_point())) return a.factor_.nonzero ? b : c;
    if (code == pow && !a.is_plain() && !b.value().is_special())
      return {plain(next, a.factor_, b.value()), a.exponent_ * b.value()};
    if ((code == log || code == log2 || code == log10) && !a.is_plain())
      return plain(next, a.factor_) + a.exponent_ * plain(next, exp_of(Real(1)));
    if (code == log1p && a.exponent_.low > 0) return of({log}, of({add, {0, 1}}, number(Real(1)), a, c), b, c);
    const number x = a.value();
    if (!x.is_special() && magnitude_of(x).low > largest_plain_exponent) {
      if (code == exp) return {Real(1), x};
      if (code == exp2) return {Real(1), x * steps::monotone(log, number(Real(2)))};
      if (code == expm1) return of({sub, {0, 1}}, {Real(1), x}, number(Real(1)), c);
      if (code == sinh || code == cosh)
        return of({code == sinh ? sub : add, {0, 1}}, {Real(0.5), x}, {Real(0.5), -x}, c);
    }
    return apply(next, x, b.value(), c.value());
  }

 private:
  static constexpr int largest_plain_exponent = 64;

  static bool is_zero(const number& x) { return x.is_point() && x.low == 0; }
  static number exp_of(const number& x) { return steps::monotone(operation::exp, x); }
  static number plain(const step& next, const number& a, const number& b = {}) { return apply(next, a, b, number()); }

  bool is_plain() const { return is_zero(exponent_); }
  number factor_in(const number& exponent) const {
    return is_zero(factor_) || factor_.is_special() ? factor_ : factor_ * exp_of(exponent_ - exponent);
  }

  // The larger exponent is kept, unless it is only that of a zero.
  static exponential_form with_one_exponent(const step& next, const exponential_form& a, const exponential_form& b) {
    const bool keeps_first = is_zero(b.factor_) || (!is_zero(a.factor_) && a.exponent_.low >= b.exponent_.low);
    return keeps_first ? exponential_form(plain(next, a.factor_, b.factor_in(a.exponent_)), a.exponent_)
                       : exponential_form(plain(next, a.factor_in(b.exponent_), b.factor_), b.exponent_);
  }

  number factor_;
  number exponent_;
};

// The value of a formula at one point. `meaning` is apply, or a function that narrows apply's results.
template <class Real, class Meaning>
interval<Real> evaluate_at(const formula& definition, std::span<const exact_value> inputs, Meaning meaning) {
  const auto input = [&](int position) { return interval_of<Real>(inputs[position]); };
  const std::span values = interpret(definition.steps(), input, std::move(meaning));
  const interval<Real>& plain = values.back();
  const auto is_out_of_range = [](const interval<Real>& x) {
    return !x.is_special() && (isinf(x.low) || isinf(x.high) || (x.nonzero && (x.low == 0 || x.high == 0)));
  };
  if (plain.is_nan() || plain.is_point() || std::ranges::none_of(values, is_out_of_range)) return plain;
  const interval<Real> size = magnitude_of(plain);
  const bool is_known = size.high < 0x1p-800 || size.low > 0x1p800 || size.high - size.low < ldexp(size.low, -30);
  if (!plain.unknown && is_known) return plain;

  using form = exponential_form<Real>;
  const auto input_form = [&](int position) { return form(input(position)); };
  const interval<Real> other = interpret(definition.steps(), input_form, form::of).back().value();
  // Both hold the value, so their intersection does.
  if (plain.unknown || other.is_special()) return other.unknown ? plain : other;
  return {std::max(plain.low, other.low, precedes<Real>), std::min(plain.high, other.high, precedes<Real>),
          plain.nonzero || other.nonzero};
}

}  // namespace ulpgate::reference
