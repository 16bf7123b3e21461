// Taylor-model arithmetic of degree 3 (Makino and Berz 2003). Terms of higher degree go into the radius.
#include "reference/expansion.h"

#include <vector>

#include "reference/enclose.h"

namespace ulpgate::reference {
namespace {

constexpr double few_roundings = 0x1p-50;  // Eight of them, relatively.
constexpr double upward = 1 + 0x1p-48;     // Covers the rounding of a radius itself.

double variation(const expansion& a) { return abs(a.c[1]) + abs(a.c[2]) + abs(a.c[3]); }
double size(const expansion& a) { return abs(a.c[0]) + variation(a); }
bool is_power_of_two(double x) { return x != 0 && abs(x) == ldexp(1.0, ilogb(x)); }
bool is_exact_line(const expansion& a) { return a.radius == 0 && a.c[2] == 0 && a.c[3] == 0; }
bool is_exact_scaling(const expansion& a) { return a.radius == 0 && variation(a) == 0 && is_power_of_two(a.c[0]); }
bool is_multiple(double x, double unit) { return floor(x / unit) == x / unit; }

expansion operator-(const expansion& a) { return {{-a.c[0], -a.c[1], -a.c[2], -a.c[3]}, a.radius}; }

expansion operator+(const expansion& a, const expansion& b) {
  expansion sum{{}, a.radius + b.radius};
  for (std::size_t k = 0; k < sum.c.size(); ++k) {
    sum.c[k] = a.c[k] + b.c[k];
    if (!real_traits<double>::is_exact_sum(a.c[k], b.c[k], sum.c[k])) sum.radius += abs(sum.c[k]) * 0x1p-53;
  }
  sum.radius *= upward;
  return sum;
}

expansion operator*(const expansion& a, const expansion& b) {
  expansion product{{}, a.radius * size(b) + b.radius * size(a) + a.radius * b.radius};
  for (std::size_t i = 0; i < 4; ++i) {
    for (std::size_t j = 0; j < 4; ++j) {
      if (i + j < 4) {
        product.c[i + j] += a.c[i] * b.c[j];
      } else {
        product.radius += abs(a.c[i] * b.c[j]);
      }
    }
  }
  if (!is_exact_scaling(a) && !is_exact_scaling(b)) product.radius += size(a) * size(b) * (few_roundings / 2);
  product.radius *= upward;
  return product;
}

// f(a) from the Taylor coefficients of f at a's centre, each good to few_roundings. The callers keep a so close to
// its centre that the fourth derivative at most doubles, which bounds the remainder.
expansion compose(const std::array<double, 5>& taylor, expansion a) {
  a.c[0] = 0;
  const double reach = variation(a) + a.radius;
  const auto coefficient = [&](int k) { return expansion{{taylor[k]}, abs(taylor[k]) * few_roundings}; };
  expansion result = coefficient(0) + a * (coefficient(1) + a * (coefficient(2) + a * coefficient(3)));
  result.radius += 2 * abs(taylor[4]) * (reach * reach) * (reach * reach);
  return result;
}

std::optional<expansion> smooth(operation code, const expansion& a) {
  const double x = a.c[0];
  const double reach = variation(a) + a.radius;
  if (code == operation::exp) {
    if (!(reach < 0.5 && abs(x) < 130)) return {};
    const double value = std::exp(x);
    return compose({value, value, value / 2, value / 6, value / 24}, a);
  }
  if (!(reach < abs(x) / 16 && abs(x) > 0x1p-180 && abs(x) < 0x1p180) || (x < 0 && code != operation::div)) return {};
  const double r = 1 / x;
  const double r2 = r * r;
  if (code == operation::log) return compose({std::log(x), r, -r2 / 2, r2 * r / 3, -r2 * r2 / 4}, a);
  if (code == operation::div) return compose({r, -r2, r2 * r, -r2 * r2, r2 * r2 * r}, a);
  const double root = sqrt(x);
  return compose({root, root * r / 2, -root * r2 / 8, root * r2 * r / 16, -root * r2 * r2 * 5 / 128}, a);
}

class expander {
 public:
  expander(const expansion& input, std::size_t n) : input_(input), n_(n) {}

  std::optional<expansion> apply(const step& next, const expansion& a, const expansion& b, const expansion& c) const {
    if (next.code == operation::input) return input_;
    if (next.varies) {
      if (const auto result = by_rule(next, a, b, c)) return result;
    }
    // Any step can be bounded by a constant, which is exact for a step function that does not jump in the run.
    const interval<double> value = apply_step(next, a.range(n_), b.range(n_), c.range(n_));
    if (value.is_special() || isinf(value.high - value.low)) return {};
    if (value.is_point()) return expansion{{value.low}};
    const double middle = value.low / 2 + value.high / 2;
    return expansion{{middle}, std::max(value.high - middle, middle - value.low) * upward};
  }

  // Whether every value is a multiple of `unit`.
  bool has_grid(const expansion& a, double unit) const {
    return is_exact_line(a) && is_multiple(a.c[0], unit) && is_multiple(a.c[1] * 2 / static_cast<double>(n_), unit);
  }

 private:
  std::optional<expansion> by_rule(const step& next, const expansion& a, const expansion& b, const expansion& c) const {
    switch (next.code) {
      case operation::neg: return -a;
      case operation::add: return a + b;
      case operation::sub: return a + -b;
      case operation::mul: return a * b;
      case operation::exp:
      case operation::log:
      case operation::sqrt: return smooth(next.code, a);
      case operation::div: {
        const auto inverse = is_exact_scaling(b) ? expansion{{1 / b.c[0]}} : smooth(operation::div, b);
        return inverse ? std::optional(a * *inverse) : std::nullopt;
      }
      case operation::to_integer: return has_grid(a, 1) ? std::optional(a) : std::nullopt;
      case operation::abs: return either(a.range(n_), a, -a);
      case operation::max: return either(a.range(n_) - b.range(n_), a, b);
      case operation::min: return either(a.range(n_) - b.range(n_), b, a);
      case operation::where:
        return a.range(n_).nonzero ? std::optional(b) : a.range(n_).is_point() ? std::optional(c) : std::nullopt;
      default: return {};
    }
  }

  static std::optional<expansion> either(const interval<double>& test, const expansion& if_positive,
                                         const expansion& if_negative) {
    return test.low > 0 ? std::optional(if_positive) : test.high < 0 ? std::optional(if_negative) : std::nullopt;
  }

  expansion input_;
  std::size_t n_;
};

}  // namespace

interval<double> expansion::range(std::size_t n) const {
  using number = interval<double>;
  if (is_exact_line(*this)) {
    if (c[1] == 0) return c[0];
    return hull(number(c[0]) - number(c[1]), number(c[0]) + number(c[1]) * number(1 - 2 / static_cast<double>(n)));
  }
  const double reach = (variation(*this) + radius) * upward + abs(c[0]) * 0x1p-52;
  return {c[0] - reach, c[0] + reach};
}

std::optional<expansion> expand(const formula& definition, double first, double spacing, std::size_t n) {
  const double half_width = spacing * static_cast<double>(n) / 2;
  const expander rules({{first + half_width, half_width}}, n);
  thread_local std::vector<expansion> values;
  values.resize(definition.steps().size());
  auto value = values.begin();
  for (const step& next : definition.steps()) {
    const auto result = rules.apply(next, values[next.operands[0]], values[next.operands[1]], values[next.operands[2]]);
    // Sizes stay so far from underflow that no product of two loses anything that the radius does not cover.
    if (!result || !(size(*result) + result->radius < 0x1p300) || (size(*result) < 0x1p-300 && size(*result) != 0))
      return {};
    *value++ = *result;
  }
  expansion result = values.back();
  const bool evaluates_exactly = size(result) == 0 || rules.has_grid(result, ldexp(1.0, ilogb(size(result)) - 51));
  if (!evaluates_exactly) result.radius += size(result) * (few_roundings / 2);
  return result;
}

}  // namespace ulpgate::reference
