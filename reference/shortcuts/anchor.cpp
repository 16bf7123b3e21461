#include "reference/shortcuts/anchor.h"

#include <numbers>
#include <optional>

#include "reference/formula/interpret.h"
#include "reference/interval/enclose.h"

namespace ulpgate::reference {
namespace {

using number = interval<double>;
using maybe = std::optional<anchored>;

// One value in both forms.
struct step_value {
  anchored split;
  number plain;
};

number line_of(const anchored& a) {
  return a.slope == 0 ? number(a.centre) : number(a.centre) + number(-abs(a.slope), abs(a.slope));
}

number call(operation code, const number& x) { return apply_step({code}, x, {}, {}); }
number squared(const number& x) { return magnitude_of(x) * magnitude_of(x); }

maybe if_exact(const number& centre, const number& slope, const number& offset) {
  if (!centre.is_point() || !slope.is_point()) return {};
  return anchored{centre.low, slope.low, offset};
}

anchored negated(const anchored& a) { return {-a.centre, -a.slope, -a.offset}; }

// A term that is far smaller than the other goes into the other's offset.
maybe sum(const step_value& a, const step_value& b) {
  for (const auto& [large, small] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
    if (magnitude_of(small->plain).high < magnitude_of(large->plain).low * 0x1p-30)
      return anchored{large->split.centre, large->split.slope, large->split.offset + small->plain};
  }
  return if_exact(number(a.split.centre) + number(b.split.centre), number(a.split.slope) + number(b.split.slope),
                  a.split.offset + b.split.offset);
}

// (A + a)(B + b) = AB + Ab + a(B + b).
maybe product(const step_value& a, const step_value& b) {
  if (b.split.slope != 0) return a.split.slope == 0 ? product(b, a) : std::nullopt;
  const number factor = b.split.centre;
  return if_exact(number(a.split.centre) * factor, number(a.split.slope) * factor,
                  line_of(a.split) * b.split.offset + a.split.offset * b.plain);
}

// (A + a) / (B + b) = Q + (a - Qb) / (B + b), where Q = A / B.
maybe quotient(const step_value& a, const step_value& b) {
  if (b.split.slope != 0 || b.split.centre == 0 || !b.plain.nonzero) return {};
  const number divisor = b.split.centre;
  maybe result = if_exact(number(a.split.centre) / divisor, number(a.split.slope) / divisor, {});
  if (result) result->offset = (a.split.offset - line_of(*result) * b.split.offset) / b.plain;
  return result;
}

// Functions that are 1 at 0, each as 1 plus an offset that does not cancel.
maybe near_zero(operation code, const number& x) {
  switch (code) {
    case operation::exp: return anchored{1, 0, call(operation::expm1, x)};
    case operation::exp2: return anchored{1, 0, call(operation::expm1, x * around(std::numbers::ln2))};
    case operation::cos: return anchored{1, 0, number(-2) * squared(call(operation::sin, x * number(0.5)))};
    case operation::cosh: return anchored{1, 0, number(2) * squared(call(operation::sinh, x * number(0.5)))};
    case operation::erfc: return anchored{1, 0, -call(operation::erf, x)};
    default: return {};
  }
}

// Functions that tend to a limit, each as that limit plus such an offset.
maybe near_limit(operation code, const number& x) {
  const number size = magnitude_of(x);
  const auto odd = [&](const number& gap) { return x.low > 0 ? anchored{1, 0, -gap} : anchored{-1, 0, gap}; };
  if (code == operation::tanh) return odd(number(2) / (number(1) + call(operation::exp, size + size)));
  if (code == operation::erf) return odd(call(operation::erfc, size));
  if (code == operation::erfc && x.high < 0) return anchored{2, 0, -call(operation::erfc, size)};
  if (code == operation::expm1 && x.high < 0) return anchored{-1, 0, call(operation::exp, x)};
  return {};
}

maybe either(const number& test, const anchored& if_positive, const anchored& if_negative) {
  return test.low > 0 ? maybe(if_positive) : test.high < 0 ? maybe(if_negative) : std::nullopt;
}

maybe by_rule(operation code, const step_value& a, const step_value& b, const step_value& c) {
  if (code == operation::where) return a.plain.nonzero ? maybe(b.split) : a.plain.is_point() ? maybe(c.split) : maybe();
  if (arity_of(code) == 0 || a.plain.is_special() || b.plain.is_special()) return {};
  switch (code) {
    case operation::neg: return negated(a.split);
    case operation::abs: return either(a.plain, a.split, negated(a.split));
    case operation::max: return either(a.plain - b.plain, a.split, b.split);
    case operation::min: return either(a.plain - b.plain, b.split, a.split);
    case operation::add: return sum(a, b);
    case operation::sub: return sum(a, {negated(b.split), -b.plain});
    case operation::mul: return product(a, b);
    case operation::div: return quotient(a, b);
    default: break;
  }
  const number size = magnitude_of(a.plain);
  return size.high < 0x1p-8 ? near_zero(code, a.plain) : size.low > 1 ? near_limit(code, a.plain) : std::nullopt;
}

step_value input_value(const anchored& input) {
  const bool is_line = input.offset.is_point() && input.offset.low == 0;
  return {input, is_line ? line_of(input) : line_of(input) + input.offset};
}

step_value apply(const step& next, const step_value& a, const step_value& b, const step_value& c) {
  const number plain = apply_step(next, a.plain, b.plain, c.plain);
  const maybe split = plain.is_special() ? std::nullopt
                      : plain.is_point() ? maybe(anchored{plain.low})
                                         : by_rule(next.code, a, b, c);
  return {split && !split->offset.is_special() ? *split : anchored{0, 0, plain}, plain};
}

}  // namespace

anchored enclose_anchored(const formula& definition, std::span<const anchored> inputs) {
  const auto input = [&](int position) { return input_value(inputs[position]); };
  return interpret(definition.steps(), input, apply).back().split;
}

}  // namespace ulpgate::reference
