// Nothing here may instantiate an inline function that another file shares: the linker could keep this file's copy,
// with instructions that the processor lacks. The build renames Eigen's namespace for that reason.
#include "reference/arrays/array_kernels.h"

#include <Eigen/Core>

#include "reference/formula/elementary.h"

namespace ulpgate::reference::ULPGATE_ISA {
namespace {

using array = Eigen::Map<Eigen::ArrayXd>;
using const_array = Eigen::Map<const Eigen::ArrayXd>;
using local_array = Eigen::Array<double, Eigen::Dynamic, 1, 0, batch_length>;

constexpr double infinity = __builtin_inf();
constexpr double rounding = 0x1p-53;
constexpr double upward = 1 + 0x1p-48;   // Covers the rounding of a radius itself.
constexpr double tiny = 0x1p-900;        // Covers any underflow.
constexpr double eigen_error = 0x1p-50;  // Of its exp and log, which measure 1.5 ULP.
constexpr double zeros[batch_length] = {};

struct ball {
  ball(const ball_array& given, std::ptrdiff_t count)
      : value(given.value != nullptr ? given.value : zeros, count),
        radius(given.radius != nullptr ? given.radius : zeros, count),
        exact(given.radius == nullptr) {}
  const_array value;
  const_array radius;
  bool exact;
};

// Multiplying keeps the sign of a zero; Eigen 3.4's AVX negation does not.
auto negated(const const_array& x) { return x * -1.0; }

// Knuth's two-sum gives the rounding error itself, so an exact sum has no radius.
template <class Second>
void add(const ball& a, const Second& b, const const_array& b_radius, array& value, array& radius) {
  value = a.value + b;
  radius = (((a.value - (value - (value - a.value))) + (b - (value - a.value))).abs() + a.radius + b_radius) * upward;
}

// Dekker's product, likewise.
void multiply(const ball& a, const ball& b, array& value, array& radius) {
  value = a.value * b.value;
  radius = a.value.binaryExpr(b.value, [](double x, double y) {
    const auto high = [](double v) { return v * (0x1p27 + 1) - (v * (0x1p27 + 1) - v); };
    const double x_low = x - high(x);
    const double y_low = y - high(y);
    const double error = ((high(x) * high(y) - x * y) + high(x) * y_low + x_low * high(y)) + x_low * y_low;
    return __builtin_fabs(error) + (((__builtin_fabs(x * y) < tiny) & (x != 0) & (y != 0)) ? tiny : 0);
  });
  if (a.exact && b.exact) return;
  radius = (radius + a.value.abs() * b.radius + b.value.abs() * a.radius + a.radius * b.radius) * upward;
  radius = (radius < tiny && a.radius + b.radius > 0).select(tiny, radius);
}

void divide(const ball& a, const ball& b, array& value, array& radius) {
  value = a.value / b.value;
  radius = value.abs() * rounding;
  if (!a.exact || !b.exact)
    radius = (radius + (a.radius + value.abs() * b.radius) / (b.value.abs() - b.radius).max(0.0)) * upward;
  radius = (radius < tiny && a.value.abs() + a.radius != 0).select(tiny, radius);
}

// Eigen's exp at the nearest multiple of 1/64, times a series in the rest, which is cut below 2^-51.4. That takes
// less than half as long as its exp of each value, and covers every float whose result is not 0 or infinite.
constexpr int exp_table_limit = 104;

template <class Argument, class Result>
bool exp_from_table(const Argument& x, Result& value) {
  constexpr int steps = 64 * exp_table_limit;
  static const struct knots {
    knots() {
      array all(values, 2 * steps + 1);
      for (int at = -steps; at <= steps; ++at) all[steps + at] = at / 64.0;
      all = all.exp();
    }
    double values[2 * steps + 1]{};
  } table;

  // Two loops, since the compiler vectorises the first only without the look-up. A NaN fails the test too.
  std::uint64_t knot_bits[batch_length];
  std::uint64_t outside = 0;
  const double* __restrict in = x.data();
  double* __restrict out = value.data();
  const Eigen::Index count = x.size();
  for (Eigen::Index at = 0; at < count; ++at) {
    const double shifted = in[at] + 0x1.8p46;  // Its low bits count 64ths.
    const double r = in[at] - (shifted - 0x1.8p46);
    const double square = r * r;
    knot_bits[at] =
        __builtin_bit_cast(std::uint64_t, shifted) - __builtin_bit_cast(std::uint64_t, 0x1.8p46 - exp_table_limit);
    outside |= knot_bits[at] | (2 * std::uint64_t{steps} - knot_bits[at]);
    out[at] = (1 + r) + square * ((0.5 + r * (1.0 / 6)) + square * (1.0 / 24 + r * (1.0 / 120)));
  }
  if (outside >> 63 != 0) return false;
#pragma GCC unroll 4
  for (Eigen::Index at = 0; at < count; ++at) out[at] *= table.values[knot_bits[at]];
  return true;
}

// The function at exact arguments, with a bound on its own error.
template <class Argument, class Result>
void function_at(operation code, const Argument& x, Result& value, Result& radius) {
  if (code == operation::sqrt) {
    value = x.sqrt();
    radius = value * rounding;
  } else if (code == operation::exp && exp_from_table(x, value)) {
    radius = value * (2 * eigen_error);
  } else if (code == operation::exp) {  // Eigen 3.4 is wrong beyond about 708 in either direction.
    value = x.unaryExpr([](double v) { return v < -600 ? -600 : v > 600 ? 600 : v; });
    value = value.exp();
    radius = x.binaryExpr(value, [](double v, double e) {
      return e * (v < -600 ? 1 : v > 600 ? infinity : eigen_error);
    });
  } else if (code == operation::log) {  // It is also wrong for subnormals.
    value = x.log();
    radius =
        x.binaryExpr(value, [](double v, double l) { return v < tiny ? infinity : __builtin_fabs(l) * eigen_error; });
  } else {
    value = code == operation::tanh ? local_array(x.tanh())
                                    : local_array(x.unaryExpr([code](double v) { return elementary(code, v); }));
    radius = value.abs() * library_error + tiny;
    if (code == operation::tanh || code == operation::erf) {
      // Both are within 2 e^(-2|x|) of +-1, which keeps 1 + erf(x) from being noise.
      radius = (value.abs() == 1).select(radius.min(2.01 * (x.abs().min(300.0) * -2.0).exp()), radius);
    }
  }
}

// Consecutive floats beyond a few thousand are too far apart for a Taylor model, and the C library reduces each slowly.
// With sin(x + d) = sin x cos d + cos x sin d, it is needed only for the first argument x and for the multiples d of
// the spacing, which all batches of a binade share. False if the arguments are not evenly spaced.
bool sine_of_progression(operation code, const const_array& x, array& value, array& radius) {
  const Eigen::Index count = x.size();
  const double spacing = count == batch_length ? x[1] - x[0] : 0;
  // A short spacing has exact multiples, and values this close have exact differences.
  if (!(spacing != 0 && static_cast<float>(spacing) == spacing &&
        __builtin_fabs(spacing) * 2 * batch_length < __builtin_fabs(x[0])))
    return false;
  for (Eigen::Index at = 0; at < count; ++at) {
    if (x[at] - x[0] != spacing * static_cast<double>(at)) return false;
  }
  thread_local struct { double spacing, sines[batch_length], cosines[batch_length]; } table{};
  for (Eigen::Index at = 0; table.spacing != spacing && at < count; ++at) {
    table.sines[at] = elementary(operation::sin, x[at] - x[0]);
    table.cosines[at] = elementary(operation::cos, x[at] - x[0]);
  }
  table.spacing = spacing;
  const double slope = code == operation::sin ? elementary(operation::cos, x[0]) : -elementary(operation::sin, x[0]);
  value = elementary(code, x[0]) * const_array(table.cosines, count) + slope * const_array(table.sines, count);
  radius = 2.1 * library_error;  // The two products are at most 1 together. That is too coarse for a small sum.
  for (Eigen::Index at = 0; at < count; ++at) {
    if (__builtin_fabs(value[at]) > 0x1p-6) continue;
    value[at] = elementary(code, x[at]);
    radius[at] = __builtin_fabs(value[at]) * library_error;
  }
  return true;
}

void monotone(operation code, const ball& a, array& value, array& radius) {
  if (a.exact) return function_at(code, a.value, value, radius);
  const local_array margin = a.radius + (a.radius == 0).select(0, a.value.abs() * (2 * rounding));
  const local_array centre = code == operation::cosh ? local_array(a.value.abs()) : local_array(a.value);
  local_array lower = centre - margin;
  if (code == operation::cosh) lower = (lower < 0).select(0, lower);
  local_array other(a.value.size());
  local_array other_radius(a.value.size());
  function_at(code, lower, other, other_radius);
  // Adding a margin of 0 would turn -0 into +0.
  function_at(code, local_array((margin == 0).select(centre, centre + margin)), value, radius);
  radius = ((value - other).abs() + radius + other_radius + a.radius * 0.0) * upward;
}

double to_whole(double x, direction mode) {
  const double inner = __builtin_trunc(x);
  const double outer = inner + __builtin_copysign(1, x);
  switch (mode) {
    case direction::rint: return __builtin_nearbyint(x);
    case direction::floor: return __builtin_floor(x);
    case direction::ceil: return __builtin_ceil(x);
    case direction::round: return __builtin_fabs(x - inner) >= 0.5 ? outer : inner;
    case direction::odd: return ((inner != x) & (__builtin_trunc(inner / 2) == inner / 2)) ? outer : inner;
    case direction::trunc: break;
  }
  return inner;
}

template <direction Mode, class Argument, class Result>
void round_with(const step& how, const Argument& x, Result& value) {
  if (how.code == operation::to_integer) {
    value = x.unaryExpr([](double v) { return to_whole(v, Mode); });
    return;
  }
  const double top = __builtin_ldexp(1, how.max_exponent);
  const double relative_unit = __builtin_ldexp(1, 1 - how.precision);
  const double largest = top * (2 - relative_unit);
  const double smallest_normal = 2 / top;
  const double above =
      Mode == direction::floor || Mode == direction::trunc || Mode == direction::odd ? largest : infinity;
  const double below =
      Mode == direction::ceil || Mode == direction::trunc || Mode == direction::odd ? -largest : -infinity;
  value = x.unaryExpr([=](double v) {
    const auto binade = __builtin_bit_cast(double, __builtin_bit_cast(std::uint64_t, v) & (0x7ffULL << 52));
    const double unit = (binade > smallest_normal ? binade : smallest_normal) * relative_unit;
    const double rounded = to_whole(v / unit, Mode) * unit;
    return binade == infinity ? v : rounded > largest ? above : rounded < -largest ? below : rounded;
  });
}

template <class Argument, class Result>
void round_values(const step& how, const Argument& x, Result& value) {
  switch (how.mode) {
    case direction::rint: return round_with<direction::rint>(how, x, value);
    case direction::floor: return round_with<direction::floor>(how, x, value);
    case direction::ceil: return round_with<direction::ceil>(how, x, value);
    case direction::round: return round_with<direction::round>(how, x, value);
    case direction::trunc: return round_with<direction::trunc>(how, x, value);
    case direction::odd: return round_with<direction::odd>(how, x, value);
  }
}

void round_ball(const step& how, const ball& a, array& value, array& radius) {
  round_values(how, a.value, value);
  if (a.exact) return;
  const local_array margin = 2 * a.radius + (a.radius == 0).select(0, a.value.abs() * (2 * rounding));
  local_array lower = a.value - margin;
  local_array upper = a.value + margin;
  array ends[] = {{lower.data(), lower.size()}, {upper.data(), upper.size()}};
  for (array& end : ends) round_values(how, const_array(end.data(), end.size()), end);
  radius = (lower == upper && (margin == 0 || margin < a.value.abs())).select(0, margin + infinity);
}

void extreme(bool larger, const ball& a, const ball& b, array& value) {
  const double sign = larger ? 1 : -1;
  // The sum of two zeros is the larger, and a sum with a NaN is NaN.
  value = a.value.binaryExpr(b.value, [sign](double x, double y) {
    const double p = sign * x;
    const double q = sign * y;
    return sign * (p > q ? p : q > p ? q : ((p == q) & (p != 0)) ? p : p + q);
  });
}

void compare(operation code, const ball& a, const ball& b, array& value, array& radius) {
  if (code == operation::less) value = (a.value < b.value).cast<double>();
  if (code == operation::less_equal) value = (a.value <= b.value).cast<double>();
  if (code == operation::equal) value = (a.value == b.value).cast<double>();
  if (code == operation::not_equal) value = (a.value != b.value).cast<double>();
  const auto margin = (a.radius + b.radius) * upward;
  radius = (margin == 0 || (a.value - b.value).abs() > margin || a.value.isNaN() || b.value.isNaN())
               .select(0, margin + infinity);
}

// True if the result is as exact as the operands are.
bool compute(const step& next, const ball& a, const ball& b, const ball& c, sine_method sines, array& value,
             array& radius) {
  const bool exact = a.exact && b.exact && c.exact;
  switch (next.code) {
    case operation::neg:
    case operation::abs:
      if (next.code == operation::neg) value = negated(a.value);
      if (next.code == operation::abs) value = a.value.abs();
      if (!exact) radius = a.radius;
      return true;
    case operation::min:
    case operation::max:
      extreme(next.code == operation::max, a, b, value);
      if (!exact)
        radius = ((a.value - b.value).abs() > 2 * (a.radius + b.radius))
                     .select((value == a.value).select(a.radius, b.radius), a.radius + b.radius);
      return true;
    case operation::to_integer:
    case operation::quantize: round_ball(next, a, value, radius); return true;
    case operation::add: add(a, b.value, b.radius, value, radius); return false;
    case operation::sub: add(a, negated(b.value), b.radius, value, radius); return false;
    case operation::mul: multiply(a, b, value, radius); return false;
    case operation::div: divide(a, b, value, radius); return false;
    case operation::sin:
    case operation::cos:
      if (sines == sine_method::library || !sine_of_progression(next.code, a.value, value, radius))
        function_at(next.code, a.value, value, radius);
      radius = (radius + a.radius) * upward;
      return false;
    case operation::pow:
      value = a.value.binaryExpr(b.value, [](double x, double y) { return __builtin_pow(x, y); });
      radius = (a.radius + b.radius == 0).select(value.abs() * library_error + tiny, infinity);
      return false;
    case operation::where: {
      const auto decided = a.radius == 0 || a.value.abs() > a.radius || a.value.isNaN();
      value = decided.select((a.value != 0).select(b.value, c.value), 0);
      radius = decided.select((a.value != 0).select(b.radius, c.radius), infinity);
      return true;
    }
    case operation::less:
    case operation::less_equal:
    case operation::equal:
    case operation::not_equal: compare(next.code, a, b, value, radius); return true;
    default: monotone(next.code, a, value, radius); return false;
  }
}

}  // namespace

bool apply_to_arrays(const step& next, const ball_array* operands, double* value_data, double* radius_data,
                     std::ptrdiff_t count, sine_method sines) {
  const ball a(operands[0], count);
  const ball b(operands[1], count);
  const ball c(operands[2], count);
  array value(value_data, count);
  array radius(radius_data, count);
  const bool exact_operands = a.exact && b.exact && c.exact;
  if (compute(next, a, b, c, sines, value, radius) && exact_operands) return true;

  // A NaN that arises from an inexact operand is not certain.
  if (!exact_operands && next.code != operation::where && __builtin_isnan(value.sum())) {
    for (std::ptrdiff_t at = 0; at < count; ++at) {
      const bool inherited =
          (__builtin_isnan(a.value[at]) || __builtin_isnan(b.value[at])) && next.code != operation::pow;
      if (!__builtin_isnan(value[at]) || inherited || a.radius[at] + b.radius[at] == 0) continue;
      value[at] = 0;
      radius[at] = infinity;
    }
  }
  return radius[0] == 0 && radius.sum() == 0;
}

}  // namespace ulpgate::reference::ULPGATE_ISA
