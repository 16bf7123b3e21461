#include "reference/stepwise.h"

#include <cmath>

#include "reference/formula/interpret.h"
#include "reference/formula/parser.h"
#include "reference/interval/enclose.h"

namespace ulpgate::reference {
namespace {

using enum operation;

// How a step passes on the errors of its arguments a and b, where z is its value. da and db are how far the arguments
// may be off: they keep a derivative useful where it vanishes or has a pole although the step is finite.
struct propagation {
  const char* own = "abs(z)";  // Null if the step never rounds.
  const char* by_first = nullptr;
  const char* by_second = nullptr;
};

propagation propagation_of(operation code) {
  switch (code) {
    case input:
    case constant:
    case pi:
    case to_integer:
    case less:
    case less_equal:
    case equal:
    case not_equal:
    case where: return {.own = nullptr};
    case neg:
    case abs:
    case quantize: return {.own = nullptr, .by_first = "1"};
    case min: return {.own = nullptr, .by_first = "a - da <= b + db", .by_second = "b - db <= a + da"};
    case max: return {.own = nullptr, .by_first = "a + da >= b - db", .by_second = "b + db >= a - da"};
    case add:
    case sub: return {.by_first = "1", .by_second = "1"};
    case mul: return {.by_first = "abs(b) + db", .by_second = "abs(a) + da"};
    case div: return {.by_first = "1 / abs(b)", .by_second = "abs(z / b)"};
    case sqrt: return {.by_first = "1 / (z + sqrt(a + da + tiny))"};
    case sin: return {.by_first = "min(1, abs(cos(a)) + da)"};
    case cos: return {.by_first = "min(1, abs(sin(a)) + da)"};
    case exp: return {.by_first = "z"};
    case exp2: return {.by_first = "z * log(2)"};
    case expm1: return {.by_first = "exp(a)"};
    case log: return {.by_first = "1 / a"};
    case log2: return {.by_first = "1 / (a * log(2))"};
    case log10: return {.by_first = "1 / (a * log(10))"};
    case log1p: return {.by_first = "1 / (1 + a)"};
    case asin:
    case acos:
    case acosh: return {.by_first = "1 / sqrt(abs(1 - a * a) + da + tiny)"};
    case atan: return {.by_first = "1 / (1 + a * a)"};
    case sinh: return {.by_first = "cosh(a)"};
    case cosh: return {.by_first = "abs(sinh(a))"};
    case tanh: return {.by_first = "1 - z * z"};
    case asinh: return {.by_first = "1 / sqrt(1 + a * a)"};
    case atanh: return {.by_first = "1 / (1 - a * a)"};
    case erf:
    case erfc: return {.by_first = "2 / sqrt(pi) * exp(-a * a)"};
    case pow:  // As exp(b log a).
      return {.own = "abs(z) * max(1, abs(b * log(abs(a) + tiny)))",
              .by_first = "abs(b) * where(a == 0, da ** b / (da + tiny), abs(z / a))",
              .by_second = "abs(z * log(abs(a) + tiny))"};
  }
  return {};
}

// A step that has been built again. `value` and `scale` are positions in the new list.
struct term {
  int value = 0;
  std::optional<int> scale;
  bool is_whole = true;       // No input but an integer enters it, so that a kernel is expected to get it exactly.
  interval<double> constant;  // If it does not vary.
};

// Builds each written step again, in its stable form and beside its scale.
class stepwise_builder {
 public:
  struct moved_jumps {
    jump kind;
    double shift;
  };

  stepwise_builder(const formula& definition, const stepwise_arithmetic& arithmetic, std::optional<moved_jumps> moved)
      : definition_(definition), arithmetic_(arithmetic), moved_(moved) {
    const auto apply = [this](const auto&... step_and_operands) { return term_of(step_and_operands...); };
    result_ = interpret(
                  definition.written_steps(), [this](int position) { return input_term(position); }, apply)
                  .back();
  }

  formula scale() { return definition_.with_steps(list_.needed_for(result_.scale.value_or(list_.number(0)))); }

  std::optional<formula> moved_value() {
    int result = result_.value;
    if (moves(jump::rounding_of_result)) result = list_.append({to_integer, {before_rounding(result_)}});
    return has_moved_ ? std::optional(definition_.with_steps(list_.needed_for(result))) : std::nullopt;
  }

 private:
  bool moves(jump kind) const { return moved_ && moved_->kind == kind; }

  int shifted(int value, std::optional<int> scale) {
    if (!scale || !moved_) return value;
    has_moved_ = true;
    return list_.append({add, {value, list_.apply(mul, list_.number(moved_->shift), *scale)}});
  }

  int before_rounding(const term& argument) {
    return shifted(argument.value, argument.is_whole ? std::nullopt : argument.scale);
  }

  std::optional<int> larger(std::optional<int> a, std::optional<int> b) {
    return a && b ? list_.apply(max, *a, *b) : a ? a : b;
  }

  int value_of(step next, const term& a, const term& b, const term& c) {
    auto& [first, second, third] = next.operands;
    first = a.value;
    second = b.value;
    third = c.value;
    if (next.code == to_integer && moved_ && !moves(jump::comparison)) first = before_rounding(a);
    if ((next.code == less || next.code == less_equal) && moves(jump::comparison))
      first = shifted(first, larger(a.scale, b.scale));
    if (next.code == pow) return list_.power(first, second);
    const bool has_settings = next.code == constant || next.code == to_integer || next.code == quantize;
    return has_settings ? list_.append(next) : list_.apply(next.code, first, second, third);
  }

  term input_term(int position) {
    return {.value = list_.append({input, {position}}), .is_whole = arithmetic_.whole_inputs[position]};
  }

  term term_of(const step& next, const term& a, const term& b, const term& c) {
    term built{value_of(next, a, b, c)};
    if (!next.varies) {
      built.constant = apply_step(next, a.constant, b.constant, c.constant);
      const double value = built.constant.low;
      const bool is_point = built.constant.is_point();
      built.is_whole = is_point && value == std::floor(value);
      if (!is_point || reference::quantize(value, arithmetic_.precision, 1023, direction::rint) != value)
        built.scale = list_.apply(abs, built.value);
      return built;
    }
    built.is_whole = next.code == to_integer || (a.is_whole && b.is_whole && c.is_whole);
    if (next.code != where) {
      built.scale = propagated(propagation_of(next.code), a, b, built.value);
    } else if (b.scale || c.scale) {
      const int none = list_.number(0);
      built.scale = list_.apply(where, a.value, b.scale.value_or(none), c.scale.value_or(none));
    }
    return built;
  }

  std::optional<int> propagated(const propagation& rule, const term& a, const term& b, int value) {
    const auto error_of = [&](const term& argument) {
      return argument.scale ? list_.apply(mul, list_.number(arithmetic_.relative_error), *argument.scale)
                            : list_.number(0);
    };
    const std::map<std::string_view, int> names{{"a", a.value},      {"b", b.value},
                                                {"z", value},        {"da", error_of(a)},
                                                {"db", error_of(b)}, {"tiny", list_.number(0x1p-400)}};
    const auto passed_on = [&](const term& argument, const char* derivative) -> std::optional<int> {
      if (!argument.scale || derivative == nullptr) return {};
      return list_.apply(mul, *argument.scale, parse(derivative, names, list_));
    };
    const std::optional<int> own = rule.own != nullptr ? std::optional(parse(rule.own, names, list_)) : std::nullopt;
    const std::optional<int> first = passed_on(a, rule.by_first);
    return larger(own, larger(first, passed_on(b, rule.by_second)));
  }

  const formula& definition_;
  const stepwise_arithmetic& arithmetic_;
  std::optional<moved_jumps> moved_;
  step_list list_{step_list::form::stable};
  term result_;
  bool has_moved_ = false;
};

}  // namespace

formula scale_of(const formula& definition, const stepwise_arithmetic& arithmetic) {
  return stepwise_builder(definition, arithmetic, std::nullopt).scale();
}

std::optional<formula> with_jumps_moved(const formula& definition, const stepwise_arithmetic& arithmetic, jump kind,
                                        double shift) {
  return stepwise_builder(definition, arithmetic, {{kind, shift}}).moved_value();
}

}  // namespace ulpgate::reference
