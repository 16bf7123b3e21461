#include "reference/shortcuts/expansion.h"

#include "reference/formula/interpret.h"
#include "reference/interval/enclose.h"

namespace ulpgate::reference {
namespace {

using maybe = std::optional<taylor_model>;

// A step that has no Taylor model still has a range, and a later one may ignore it or bring it back within bounds.
struct step_value {
  maybe curve;
  interval<double> range_without_curve;
};

class expander {
 public:
  explicit expander(std::size_t n) : n_(n) {}

  step_value operator()(const step& next, const step_value& a, const step_value& b, const step_value& c) const {
    if (const maybe curve = next.varies ? within_bounds(by_rule(next, a, b, c)) : std::nullopt) return {curve};
    // Any step can be bounded by a constant, which is exact for a step function that does not jump in the run.
    const interval<double> value = apply_step(next, range(a), range(b), range(c));
    if (value.is_infinite() && next.varies) return {{}, interval<double>::anything()};  // Its sign may be a zero's.
    if (value.is_special() || isinf(value.high - value.low)) return {{}, value};
    return {within_bounds(constant_within(value)), value};
  }

  // The power of two to whose multiples a step rounds all of an exact line, or 0.
  double rounding_quantum(const step& next, const step_value& a) const {
    const bool rounds = next.code == operation::to_integer || next.code == operation::quantize;
    if (!rounds || !a.curve || !a.curve->is_exact_line()) return 0;
    const interval<double> size = magnitude_of(range(a));
    if (!size.nonzero) return 0;
    if (next.code == operation::to_integer) return 1;
    const int place = last_place(size.low, next.precision, next.max_exponent);
    const bool may_overflow = size.high > ldexp(2 - ldexp(1.0, 1 - next.precision), next.max_exponent);
    return may_overflow || place != last_place(size.high, next.precision, next.max_exponent) ? 0 : ldexp(1.0, place);
  }

 private:
  interval<double> range(const step_value& value) const {
    return value.curve ? value.curve->range(n_) : value.range_without_curve;
  }

  static maybe within_bounds(const maybe& curve) {
    const double size = curve ? curve->size() + curve->radius : HUGE_VAL;
    if (!(size < largest_model_size)) return {};
    return size != 0 && size < 1 / largest_model_size ? taylor_model{{}, 2 / largest_model_size} : curve;
  }

  static maybe either(const interval<double>& test, const maybe& if_positive, const maybe& if_negative) {
    return test.low > 0 ? if_positive : test.high < 0 ? if_negative : std::nullopt;
  }

  maybe by_rule(const step& next, const step_value& a, const step_value& b, const step_value& c) const {
    switch (next.code) {
      case operation::max: return either(range(a) - range(b), a.curve, b.curve);
      case operation::min: return either(range(a) - range(b), b.curve, a.curve);
      case operation::where: return range(a).nonzero ? b.curve : range(a).is_point() ? c.curve : std::nullopt;
      case operation::to_integer:
      case operation::quantize: {
        const double quantum = rounding_quantum(next, a);
        return quantum != 0 && a.curve->has_grid(n_, quantum) ? a.curve : std::nullopt;
      }
      default: break;
    }
    if (!a.curve) return {};
    if (arity_of(next.code) == 2) return b.curve ? of_two(next.code, *a.curve, *b.curve) : std::nullopt;
    if (next.code == operation::neg) return -*a.curve;
    if (next.code == operation::abs) return either(range(a), a.curve, -*a.curve);
    return function_of(next.code, *a.curve);
  }

  static maybe of_two(operation code, const taylor_model& a, const taylor_model& b) {
    switch (code) {
      case operation::add: return a + b;
      case operation::sub: return a + -b;
      case operation::mul: return a * b;
      case operation::div: {
        const maybe inverse = function_of(operation::div, b);
        return inverse ? maybe(a * *inverse) : std::nullopt;
      }
      case operation::pow: {
        const maybe logarithm = function_of(operation::log, a);
        return logarithm ? function_of(operation::exp, b * *logarithm) : std::nullopt;
      }
      default: return {};
    }
  }

  std::size_t n_;
};

}  // namespace

taylor_model evenly_spaced(double first, double spacing, std::size_t n) {
  const double half_width = spacing * static_cast<double>(n) / 2;
  return {{first + half_width, half_width}};
}

std::optional<run_values> expand(const formula& definition, const taylor_model& inputs, std::size_t n) {
  const expander rules(n);
  const auto input = [&](int) { return step_value{inputs}; };
  const std::span values = interpret(definition.steps(), input, rules);
  const maybe& curve = values.back().curve;
  if (!curve) return {};
  // A last step that rounds an exact line is left to the caller, who can use its period.
  const step& last = definition.steps().back();
  const step_value& operand = values[last.operands[0]];
  const double quantum = curve->radius != 0 ? rules.rounding_quantum(last, operand) : 0;
  return run_values{quantum != 0 ? *operand.curve : *curve, quantum};
}

}  // namespace ulpgate::reference
