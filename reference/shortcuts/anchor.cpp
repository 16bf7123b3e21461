#include "reference/shortcuts/anchor.h"

#include <numbers>
#include <optional>
#include <vector>

#include "reference/interval/enclose.h"

namespace ulpgate::reference {
namespace {

using number = interval<double>;
using maybe = std::optional<anchored>;

struct step_value {
  anchored split;
  number whole;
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

maybe sum(const step_value& a, const step_value& b) {
  for (const auto& [large, small] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
    if (magnitude_of(small->whole).high < magnitude_of(large->whole).low * 0x1p-30)
      return anchored{large->split.centre, large->split.slope, large->split.offset + small->whole};
  }
  return if_exact(number(a.split.centre) + number(b.split.centre), number(a.split.slope) + number(b.split.slope),
                  a.split.offset + b.split.offset);
}

// (A + a)(B + b) = AB + Ab + a(B + b).
maybe product(const step_value& a, const step_value& b) {
  if (b.split.slope != 0) return a.split.slope == 0 ? product(b, a) : std::nullopt;
  const number factor = b.split.centre;
  return if_exact(number(a.split.centre) * factor, number(a.split.slope) * factor,
                  line_of(a.split) * b.split.offset + a.split.offset * b.whole);
}

// (A + a) / (B + b) = Q + (a - Qb) / (B + b), where Q = A / B.
maybe quotient(const step_value& a, const step_value& b) {
  if (b.split.slope != 0 || b.split.centre == 0 || !b.whole.nonzero) return {};
  const number divisor = b.split.centre;
  maybe result = if_exact(number(a.split.centre) / divisor, number(a.split.slope) / divisor, {});
  if (result) result->offset = (a.split.offset - line_of(*result) * b.split.offset) / b.whole;
  return result;
}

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
  if (code == operation::where) return a.whole.nonzero ? maybe(b.split) : a.whole.is_point() ? maybe(c.split) : maybe();
  if (arity_of(code) == 0 || a.whole.is_special() || (arity_of(code) == 2 && b.whole.is_special())) return {};
  switch (code) {
    case operation::neg: return negated(a.split);
    case operation::abs: return either(a.whole, a.split, negated(a.split));
    case operation::max: return either(a.whole - b.whole, a.split, b.split);
    case operation::min: return either(a.whole - b.whole, b.split, a.split);
    case operation::add: return sum(a, b);
    case operation::sub: return sum(a, {negated(b.split), -b.whole});
    case operation::mul: return product(a, b);
    case operation::div: return quotient(a, b);
    default: break;
  }
  const number size = magnitude_of(a.whole);
  return size.high < 0x1p-8 ? near_zero(code, a.whole) : size.low > 1 ? near_limit(code, a.whole) : std::nullopt;
}

}  // namespace

anchored enclose_anchored(const formula& definition, std::span<const anchored> inputs) {
  thread_local std::vector<step_value> values;
  values.resize(definition.steps().size());
  auto value = values.begin();
  for (const step& next : definition.steps()) {
    const auto& [a, b, c] = next.operands;
    if (next.code == operation::input) {
      const anchored& input = inputs[a];
      const bool is_line = input.offset.is_point() && input.offset.low == 0;
      *value++ = {input, is_line ? line_of(input) : line_of(input) + input.offset};
      continue;
    }
    const number whole = apply_step(next, values[a].whole, values[b].whole, values[c].whole);
    const maybe split = whole.is_special() ? std::nullopt
                        : whole.is_point() ? maybe(anchored{whole.low})
                                           : by_rule(next.code, values[a], values[b], values[c]);
    *value++ = {split && !split->offset.is_special() ? *split : anchored{0, 0, whole}, whole};
  }
  return values.back().split;
}

}  // namespace ulpgate::reference
