// The steps that a formula is made of.
#pragma once

#include <cstdint>

namespace ulpgate::reference {

enum class operation : std::uint8_t {
  input,
  constant,
  pi,
  neg,
  abs,
  sqrt,
  to_integer,
  quantize,
  sin,
  cos,
  // Monotone on their domain, cosh after taking the magnitude. See elementary.h.
  exp,
  exp2,
  expm1,
  log,
  log2,
  log10,
  log1p,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  erf,
  erfc,
  add,
  sub,
  mul,
  div,
  pow,
  min,
  max,
  less,
  less_equal,
  equal,
  not_equal,
  where,
};

constexpr int arity_of(operation code) {
  return code <= operation::pi ? 0 : code < operation::add ? 1 : code < operation::where ? 2 : 3;
}
constexpr bool is_monotone(operation code) { return code >= operation::exp && code <= operation::erfc; }

enum class direction : std::uint8_t { rint, floor, ceil, round, trunc, odd };

struct step {
  operation code = operation::constant;
  int operands[3] = {};  // Earlier steps; for an input, its position.
  double constant = 0;
  direction mode = direction::rint;  // Of to_integer and quantize.
  int precision = 0;                 // Of quantize's binary format.
  int max_exponent = 0;
  bool varies = false;  // It depends on an input.
};

}  // namespace ulpgate::reference
