// Taylor-model arithmetic (Makino and Berz 2003): a polynomial, and a radius that takes in all that it leaves out.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "reference/formula/operation.h"
#include "reference/interval/interval.h"

namespace ulpgate::reference {

// For t in [-1, 1], the value lies within `radius` of c[0] + c[1] t + ... + c[5] t^5.
// It says nothing about the sign of a zero.
struct taylor_model {
  std::array<double, 6> c{};
  double radius = 0;

  double variation() const { return abs(c[1]) + abs(c[2]) + abs(c[3]) + abs(c[4]) + abs(c[5]); }
  double size() const { return abs(c[0]) + variation(); }
  bool is_exact_line() const { return radius == 0 && c[2] == 0 && c[3] == 0 && c[4] == 0 && c[5] == 0; }

  // These two consider only the n points t = 2i/n - 1, where n is a power of two.
  interval<double> range(std::size_t n) const;
  bool has_grid(std::size_t n, double unit) const;  // Every value is exactly a multiple of `unit`.

  // One of `parts` equal parts, a power of two, as a cubic in a t of its own. The radius covers evaluating that in
  // double, fused or not.
  taylor_model cubic_part(std::size_t part, std::size_t parts) const;
};

// Sizes must be zero or within 2^+-400. What underflows is then far smaller than the allowance for rounding.
constexpr double largest_model_size = 0x1p400;

taylor_model constant_within(const interval<double>& value);
taylor_model operator-(const taylor_model& a);
taylor_model operator+(const taylor_model& a, const taylor_model& b);
taylor_model operator*(const taylor_model& a, const taylor_model& b);

// A function of one operand, where `div` is the reciprocal. Empty near a pole or the end of the domain, and where the
// operand varies too much.
std::optional<taylor_model> function_of(operation code, const taylor_model& a);

}  // namespace ulpgate::reference
