#include "reference/shortcuts/taylor.h"

#include <bit>
#include <cstdint>
#include <numbers>

namespace ulpgate::reference {
namespace {

constexpr std::size_t terms = taylor_model{}.c.size();
constexpr double few_roundings = 0x1p-50;  // Eight of them, relatively. It covers the C library's exp and log too.
constexpr double upward = 1 + 0x1p-46;     // Covers the rounding of a radius itself.

using maybe = std::optional<taylor_model>;

bool is_multiple(double x, double unit) { return floor(x / unit) == x / unit; }

bool is_exact_scaling(const taylor_model& a) {
  return a.radius == 0 && a.variation() == 0 && std::bit_cast<std::uint64_t>(a.c[0]) << 12 == 0;
}

taylor_model exactly(double value) { return {{value}}; }
taylor_model nearly(double value, double error = few_roundings) { return {{value}, abs(value) * error}; }
double deviation_of(const taylor_model& a) { return (a.variation() + a.radius) * upward; }

taylor_model centred(taylor_model a) {
  a.c[0] = 0;
  return a;
}

// k[0] + k[1] v + ... + k[5] v^5, where each k is good to `error`.
taylor_model polynomial(const double* k, double error, const taylor_model& v) {
  taylor_model sum = nearly(k[terms - 1], error);
  for (std::size_t degree = terms - 1; degree-- > 0;) {
    sum = sum * v;
    sum.c[0] += k[degree];
    sum.radius = (sum.radius + abs(k[degree]) * error + abs(sum.c[0]) * 0x1p-53) * upward;
  }
  return sum;
}

// The power series k[0] + k[1] v + ..., in which no coefficient after k[6] is larger than k[6]. While |v| < 1/2, the
// remainder after degree 5 is therefore below 2 |k[6]| |v|^6.
maybe series(const std::array<double, terms + 1>& k, const taylor_model& v, double error = few_roundings) {
  const double deviation = deviation_of(v);
  if (!(deviation < 0.5)) return {};
  taylor_model sum = polynomial(k.data(), error, v);
  const double cube = deviation * deviation * deviation;
  sum.radius += 2 * abs(k[terms]) * cube * cube;
  return sum;
}

maybe times(const taylor_model& factor, const maybe& a) { return a ? maybe(factor * *a) : std::nullopt; }

// The series of f(1 + v), where a is its centre times 1 + v.
maybe relative_series(const std::array<double, terms + 1>& k, const taylor_model& a) {
  if (!(deviation_of(a) < abs(a.c[0]) / 4)) return {};
  return series(k, centred(a) * nearly(1 / a.c[0]));
}

maybe reciprocal(const maybe& a) {
  if (!a || a->c[0] == 0) return {};
  if (is_exact_scaling(*a)) return exactly(1 / a->c[0]);
  return times(nearly(1 / a->c[0]), relative_series({1, -1, 1, -1, 1, -1, 1}, *a));
}

maybe root(const taylor_model& a) {
  if (!(a.c[0] > 0)) return {};
  return times(nearly(sqrt(a.c[0])),
               relative_series({1, 1.0 / 2, -1.0 / 8, 1.0 / 16, -5.0 / 128, 7.0 / 256, -21.0 / 1024}, a));
}

maybe logarithm(const taylor_model& a) {
  if (!(a.c[0] > 0)) return {};
  return relative_series({std::log(a.c[0]), 1, -1.0 / 2, 1.0 / 3, -1.0 / 4, 1.0 / 5, -1.0 / 6}, a);
}

maybe exponential(const taylor_model& a) {
  if (!(abs(a.c[0]) < 270)) return {};
  return times(nearly(std::exp(a.c[0])), series({1, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720}, centred(a)));
}

// For a function whose second derivative is `sign` times itself, and none of whose derivatives exceeds `most`.
maybe alternating(double value, double slope, double sign, double most, const taylor_model& a) {
  if (!(most < largest_model_size)) return {};
  return series({value, slope, sign * value / 2, sign * slope / 6, value / 24, slope / 120, most / 720}, centred(a),
                2 * library_error);
}

maybe derivative(operation code, const taylor_model& x) {
  const taylor_model one = exactly(1);
  switch (code) {
    case operation::expm1: return exponential(x);
    case operation::log1p: return reciprocal(one + x);
    case operation::atan: return reciprocal(one + x * x);
    case operation::atanh: return reciprocal((one + -x) * (one + x));
    case operation::asin: return reciprocal(root((one + -x) * (one + x)));
    case operation::acos: return times(-one, derivative(operation::asin, x));
    case operation::asinh: return reciprocal(root(one + x * x));
    case operation::acosh: return reciprocal(root((x + -one) * (x + one)));
    case operation::erf: return times(nearly(2 * std::numbers::inv_sqrtpi), exponential(-(x * x)));
    case operation::erfc: return times(-one, derivative(operation::erf, x));
    case operation::tanh: {
      const maybe secant = reciprocal(function_of(operation::cosh, x));
      return secant ? times(*secant, secant) : std::nullopt;
    }
    default: return {};
  }
}

// For a function whose derivative has a model: f(c + d s) = f(c) + d * (the integral of f'(c + d u) for u from 0 to s),
// where c is the centre of `a` and d its largest deviation.
maybe integrated(operation code, const taylor_model& a) {
  const double deviation = deviation_of(a);
  if (!(deviation > 1 / largest_model_size)) return {};
  const maybe slope = derivative(code, {{a.c[0], deviation}});
  const double value = elementary(code, a.c[0]);
  if (!slope || !std::isfinite(value)) return {};
  double k[terms] = {value};
  for (std::size_t degree = 1; degree < terms; ++degree)
    k[degree] = deviation * slope->c[degree - 1] / static_cast<double>(degree);
  taylor_model sum = polynomial(k, library_error, centred(a) * nearly(1 / deviation));
  sum.radius += deviation * (slope->radius + abs(slope->c[terms - 1]) / terms) * upward;
  return sum;
}

}  // namespace

interval<double> taylor_model::range(std::size_t n) const {
  using number = interval<double>;
  if (is_exact_line()) {
    if (c[1] == 0) return c[0];
    return hull(number(c[0]) - number(c[1]), number(c[0]) + number(c[1]) * number(1 - 2 / static_cast<double>(n)));
  }
  const double deviation = deviation_of(*this) + abs(c[0]) * 0x1p-52;
  return {c[0] - deviation, c[0] + deviation};
}

bool taylor_model::has_grid(std::size_t n, double unit) const {
  return is_exact_line() && is_multiple(c[0], unit) && is_multiple(c[1] * 2 / static_cast<double>(n), unit);
}

taylor_model taylor_model::cubic_part(std::size_t part, std::size_t parts) const {
  const double width = 1 / static_cast<double>(parts);
  const double centre = static_cast<double>(2 * part + 1) * width - 1;
  // Repeated synthetic division moves the origin. No term meets more than 10 roundings here, and 6 when evaluated.
  taylor_model moved{c, radius + size() * 2 * few_roundings};
  double scale = 1;
  for (std::size_t degree = 0; degree < terms; ++degree, scale *= width) {
    for (std::size_t at = terms - 1; at-- > degree;) moved.c[at] += moved.c[at + 1] * centre;
    moved.c[degree] *= scale;
  }
  return {{moved.c[0], moved.c[1], moved.c[2], moved.c[3]},
          (moved.radius + abs(moved.c[4]) + abs(moved.c[5])) * upward};
}

taylor_model constant_within(const interval<double>& value) {
  if (value.is_point()) return exactly(value.low);
  const double middle = value.low / 2 + value.high / 2;
  return {{middle}, std::max(value.high - middle, middle - value.low) * upward};
}

taylor_model operator-(const taylor_model& a) {
  taylor_model negated = a;
  for (double& coefficient : negated.c) coefficient = -coefficient;
  return negated;
}

taylor_model operator+(const taylor_model& a, const taylor_model& b) {
  taylor_model sum{{}, a.radius + b.radius};
  for (std::size_t k = 0; k < terms; ++k) {
    sum.c[k] = a.c[k] + b.c[k];
    if (!real_traits<double>::is_exact_sum(a.c[k], b.c[k], sum.c[k])) sum.radius += abs(sum.c[k]) * 0x1p-53;
  }
  sum.radius *= upward;
  return sum;
}

taylor_model operator*(const taylor_model& a, const taylor_model& b) {
  taylor_model product{{}, a.radius * b.size() + b.radius * a.size() + a.radius * b.radius};
  double beyond = 0;  // The size of the terms of b that raise a's term past the highest degree.
#pragma GCC unroll 6
  for (std::size_t i = 0; i < terms; ++i) {
#pragma GCC unroll 6
    for (std::size_t j = 0; j < terms - i; ++j) product.c[i + j] += a.c[i] * b.c[j];
    product.radius += abs(a.c[i]) * beyond;
    beyond += abs(b.c[terms - 1 - i]);
  }
  if (!is_exact_scaling(a) && !is_exact_scaling(b)) product.radius += a.size() * b.size() * few_roundings;
  product.radius *= upward;
  return product;
}

std::optional<taylor_model> function_of(operation code, const taylor_model& a) {
  const double x = a.c[0];
  switch (code) {
    case operation::div: return reciprocal(a);
    case operation::sqrt: return root(a);
    case operation::exp: return exponential(a);
    case operation::exp2: return exponential(a * nearly(std::numbers::ln2, 0x1p-53));
    case operation::log: return logarithm(a);
    case operation::log2: return times(nearly(std::numbers::log2e), logarithm(a));
    case operation::log10: return times(nearly(std::numbers::log10e), logarithm(a));
    case operation::sin: return alternating(std::sin(x), std::cos(x), -1, 1, a);
    case operation::cos: return alternating(std::cos(x), -std::sin(x), -1, 1, a);
    case operation::sinh: return alternating(std::sinh(x), std::cosh(x), 1, std::cosh(x), a);
    case operation::cosh: return alternating(std::cosh(x), std::sinh(x), 1, std::cosh(x), a);
    default: return integrated(code, a);
  }
}

}  // namespace ulpgate::reference
