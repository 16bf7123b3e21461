// Arithmetic over contiguous lanes. An instruction holds everything that decides the bits of its results.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "impl/arch/api.h"
#include "impl/numeric/rounding.h"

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
  pair_add,            // These three read two lanes of their source for each result.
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

struct instruction {
  opcode code = opcode::copy;
  dtype type = dtype::f32;    // Of the result.
  dtype source = dtype::f32;  // Of the operands.
  rounding mode = rounding::nearest_even;
  CMPMODE comparison = CMPMODE::LT;
  bool flush = false;
  bool saturate = false;
  bool rectify = false;  // Relu follows.
  leaning lean = leaning::nearest;
  bool early_div = false;                   // See architecture::early_precise_div.
  bool nan_is_unequal = true;               // What CMPMODE::NE says of a NaN.
  const std::uint16_t* captured = nullptr;  // A device's own results for all half inputs, in place of the model.

  bool operator==(const instruction&) const = default;
};

// Whether it computes a new value, which a float type must round. The others move, choose or convert values.
bool is_arithmetic(opcode code);

// Whether a cast is to a float type that cannot hold every value of its source.
bool narrows(const instruction& cast);

constexpr bool joins_pairs(opcode code) { return code >= opcode::pair_add && code <= opcode::pair_min; }

// An addend has the result's type, which may be wider than the factors'.
constexpr dtype source_type(const instruction& step, std::size_t position) {
  return position == 2 || (position == 1 && step.code == opcode::dequantize) ? step.type : step.source;
}

// A run of lanes, or one value that every lane sees.
struct lane_source {
  const void* data = nullptr;
  bool broadcast = false;
};
using lane_sources = std::array<lane_source, 3>;

// The result may be one of the sources, or lie at least a repeat below it. Compare writes, and Select reads as its
// third source, one bit per lane. The thread must be in the default floating-point environment.
void run_lanes(const instruction& step, void* result, const lane_sources& sources, std::size_t count);

}  // namespace ulpgate
