// The vector unit's operations, and what is known about each.
#pragma once

#include <cstdint>

#include "impl/numeric/enum_tables.h"

namespace ulpgate {

enum class opcode : std::uint8_t {
  copy,
  relu,
  abs,
  neg,
  bit_not,
  bit_and,
  bit_or,
  shift_left,
  shift_right,  // With rounding::nearest_away, it adds the last bit that leaves.
  leaky_relu,
  add,
  sub,
  mul,
  div,
  max,
  min,
  exp,
  ln,
  sqrt,
  reciprocal_estimate,
  rsqrt_estimate,
  multiply_add,
  fused_multiply_add,  // a * b + c
  pair_add,
  pair_max,
  pair_min,
  cast,
  dequantize,  // int32 to half, times a half.
  compare,
  select,
  // Sequences that the vendor's library runs in registers.
  reciprocal,
  rsqrt,
  complex_abs,
  exp_subnormal,
  ln_subnormal,
  sqrt_subnormal,
  sqrt_refined,
  rsqrt_refined,
  div_compensated,
  div_subnormal,
  div_subnormal_compensated,
  reciprocal_compensated,
  reciprocal_subnormal,
  rsqrt_subnormal,
  rsqrt_subnormal_compensated,
};

// Where the model has an operation's results from.
enum class provenance : std::uint8_t {
  definition,   // No chip can differ.
  ordering,     // A definition for integers. For floats, the documents say what zeros and NaNs give.
  documents,    // The vendor states them.
  samples,      // They fit the published results of a device.
  unpublished,  // It is, or is built on, Exp, Ln, Sqrt or Div. For integers, the documents state them.
};

struct opcode_row {
  const char* name = nullptr;
  provenance known_by = provenance::documents;
  bool rounds = false;       // It computes a new value. The others move, choose or convert values.
  bool joins_pairs = false;  // It reads two lanes of its source for each result.
  // How many representable values a device may be from the model, if it is unpublished. One step in a root or in a
  // half-argument Exp is up to two in what is computed from it, and that has its own.
  std::uint8_t uncertain_steps = 1;
  bool divides_in_software = false;
};

// An opcode without a row does not compile.
constexpr opcode_row written_opcode_row(opcode code) {
  using enum provenance;
  switch (code) {
    case opcode::copy: return {.name = "copy", .known_by = definition};
    case opcode::bit_not: return {.name = "bit_not", .known_by = definition};
    case opcode::bit_and: return {.name = "bit_and", .known_by = definition};
    case opcode::bit_or: return {.name = "bit_or", .known_by = definition};
    case opcode::shift_left: return {.name = "shift_left", .known_by = definition};
    case opcode::shift_right: return {.name = "shift_right", .known_by = definition};
    case opcode::select: return {.name = "select", .known_by = definition};
    case opcode::relu: return {.name = "relu", .known_by = ordering};
    case opcode::max: return {.name = "max", .known_by = ordering};
    case opcode::min: return {.name = "min", .known_by = ordering};
    case opcode::abs: return {.name = "abs"};
    case opcode::neg: return {.name = "neg"};
    case opcode::cast: return {.name = "cast"};
    case opcode::dequantize: return {.name = "dequantize"};
    case opcode::compare: return {.name = "compare"};
    case opcode::pair_max: return {.name = "pair_max", .joins_pairs = true};
    case opcode::pair_min: return {.name = "pair_min", .joins_pairs = true};
    case opcode::add: return {.name = "add", .rounds = true};
    case opcode::sub: return {.name = "sub", .rounds = true};
    case opcode::mul: return {.name = "mul", .rounds = true};
    case opcode::leaky_relu: return {.name = "leaky_relu", .rounds = true};
    case opcode::multiply_add: return {.name = "multiply_add", .rounds = true};
    case opcode::fused_multiply_add: return {.name = "fused_multiply_add", .rounds = true};
    case opcode::pair_add: return {.name = "pair_add", .known_by = samples, .rounds = true, .joins_pairs = true};
    case opcode::reciprocal_estimate: return {.name = "reciprocal_estimate", .known_by = samples, .rounds = true};
    case opcode::rsqrt_estimate: return {.name = "rsqrt_estimate", .known_by = samples, .rounds = true};
    case opcode::div: return {.name = "div", .known_by = unpublished, .rounds = true};
    case opcode::exp: return {.name = "exp", .known_by = unpublished, .rounds = true};
    case opcode::ln: return {.name = "ln", .known_by = unpublished, .rounds = true};
    case opcode::sqrt: return {.name = "sqrt", .known_by = unpublished, .rounds = true};
    case opcode::reciprocal: return {.name = "reciprocal", .known_by = unpublished, .rounds = true};
    case opcode::complex_abs: return {.name = "complex_abs", .known_by = unpublished, .rounds = true};
    case opcode::ln_subnormal: return {.name = "ln_subnormal", .known_by = unpublished, .rounds = true};
    case opcode::sqrt_subnormal: return {.name = "sqrt_subnormal", .known_by = unpublished, .rounds = true};
    case opcode::sqrt_refined: return {.name = "sqrt_refined", .known_by = unpublished, .rounds = true};
    case opcode::rsqrt_refined: return {.name = "rsqrt_refined", .known_by = unpublished, .rounds = true};
    case opcode::rsqrt: return {.name = "rsqrt", .known_by = unpublished, .rounds = true, .uncertain_steps = 3};
    case opcode::exp_subnormal:
      return {.name = "exp_subnormal", .known_by = unpublished, .rounds = true, .uncertain_steps = 3};
    case opcode::div_compensated:
      return {.name = "div_compensated", .known_by = unpublished, .rounds = true, .divides_in_software = true};
    case opcode::div_subnormal:
      return {.name = "div_subnormal", .known_by = unpublished, .rounds = true, .divides_in_software = true};
    case opcode::div_subnormal_compensated:
      return {
          .name = "div_subnormal_compensated", .known_by = unpublished, .rounds = true, .divides_in_software = true};
    case opcode::reciprocal_compensated:
      return {.name = "reciprocal_compensated", .known_by = unpublished, .rounds = true, .divides_in_software = true};
    case opcode::reciprocal_subnormal:
      return {.name = "reciprocal_subnormal", .known_by = unpublished, .rounds = true, .divides_in_software = true};
    case opcode::rsqrt_subnormal_compensated:
      return {
          .name = "rsqrt_subnormal_compensated", .known_by = unpublished, .rounds = true, .divides_in_software = true};
    case opcode::rsqrt_subnormal:
      return {.name = "rsqrt_subnormal",
              .known_by = unpublished,
              .rounds = true,
              .uncertain_steps = 3,
              .divides_in_software = true};
  }
  return {};
}

inline constexpr auto opcode_rows = tabulate<opcode, written_opcode_row>();

constexpr bool is_arithmetic(opcode code) { return opcode_rows[code].rounds; }
constexpr bool joins_pairs(opcode code) { return opcode_rows[code].joins_pairs; }

}  // namespace ulpgate
