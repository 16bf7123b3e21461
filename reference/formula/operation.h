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

struct operation_row {
  int arity = 0;
  bool is_monotone = false;  // On its domain, and cosh after taking the magnitude. See elementary.h.
};

// An operation without a row does not compile.
constexpr operation_row row_of(operation code) {
  switch (code) {
    case operation::input:
    case operation::constant:
    case operation::pi: return {.arity = 0};
    case operation::neg:
    case operation::abs:
    case operation::sqrt:
    case operation::to_integer:
    case operation::quantize:
    case operation::sin:
    case operation::cos: return {.arity = 1};
    case operation::exp:
    case operation::exp2:
    case operation::expm1:
    case operation::log:
    case operation::log2:
    case operation::log10:
    case operation::log1p:
    case operation::asin:
    case operation::acos:
    case operation::atan:
    case operation::sinh:
    case operation::cosh:
    case operation::tanh:
    case operation::asinh:
    case operation::acosh:
    case operation::atanh:
    case operation::erf:
    case operation::erfc: return {.arity = 1, .is_monotone = true};
    case operation::add:
    case operation::sub:
    case operation::mul:
    case operation::div:
    case operation::pow:
    case operation::min:
    case operation::max:
    case operation::less:
    case operation::less_equal:
    case operation::equal:
    case operation::not_equal: return {.arity = 2};
    case operation::where: return {.arity = 3};
  }
  return {};
}

constexpr int arity_of(operation code) { return row_of(code).arity; }
constexpr bool is_monotone(operation code) { return row_of(code).is_monotone; }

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
