#include "reference/shortcuts/lattice.h"

#include <bit>
#include <cstdint>

#include "reference/formula/interpret.h"
#include "reference/interval/enclose.h"

namespace ulpgate::reference {
namespace {

using maybe = std::optional<lattice>;

struct step_value {
  maybe values;
  interval<double> constant;  // Of a step that does not vary.
};

maybe joined(const maybe& a, const maybe& b) {
  if (!a || !b) return {};
  return lattice{std::min(a->quantum, b->quantum),
                 a->denominator == b->denominator ? a->denominator : a->denominator * b->denominator};
}

maybe by_rule(operation code, const step_value& a, const step_value& b, const step_value& c) {
  switch (code) {
    case operation::neg:
    case operation::abs: return a.values;
    case operation::add:
    case operation::sub:
    case operation::min:
    case operation::max: return joined(a.values, b.values);
    case operation::where: return joined(b.values, c.values);
    case operation::mul:
      if (!a.values || !b.values) return {};
      return lattice{a.values->quantum * b.values->quantum, a.values->denominator * b.values->denominator};
    case operation::div: {
      if (!a.values || b.constant.is_special() || !b.constant.is_point() || !b.constant.nonzero) return {};
      const double quantum = quantum_of(b.constant.low);
      return lattice{a.values->quantum / quantum, a.values->denominator * (abs(b.constant.low) / quantum)};
    }
    default: return {};
  }
}

// Keeps the products of quanta from overflowing or underflowing, and those of denominators exact. A lattice with a
// smaller quantum holds the same values and more.
maybe within_bounds(const maybe& values) {
  if (!(values && values->quantum > 0x1p-500 && values->denominator < 0x1p52)) return {};
  return lattice{std::min(values->quantum, 0x1p500), values->denominator};
}

step_value apply(const step& next, const step_value& a, const step_value& b, const step_value& c) {
  const interval<double> constant =
      next.varies ? interval<double>::anything() : apply_step(next, a.constant, b.constant, c.constant);
  return {within_bounds(constant.is_point() ? lattice{quantum_of(constant.low)} : by_rule(next.code, a, b, c)),
          constant};
}

}  // namespace

double quantum_of(double value) {
  if (value == 0 || !std::isfinite(value)) return HUGE_VAL;
  int exponent = 0;
  const auto significand = static_cast<std::uint64_t>(ldexp(std::frexp(abs(value), &exponent), 53));
  return ldexp(1.0, exponent - 53 + std::countr_zero(significand));
}

std::optional<lattice> lattice_of(const formula& definition, std::span<const double> input_quanta) {
  const auto input = [&](int position) {
    return step_value{within_bounds(lattice{input_quanta[position]}), interval<double>::anything()};
  };
  return interpret(definition.steps(), input, apply).back().values;
}

}  // namespace ulpgate::reference
