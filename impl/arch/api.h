// The vocabulary in which an architecture says what it accepts.
#pragma once

#include <cstdint>

#include "impl/numeric/dtype.h"

namespace ulpgate {

// The API's functions, under the vendor's names, so that a compile error reads like the call that caused it.
enum class api : std::uint8_t {
  Relu,
  Exp,
  Ln,
  Abs,
  Reciprocal,
  Rsqrt,
  Sqrt,
  Not,
  Neg,
  Add,
  Sub,
  Mul,
  Div,
  Max,
  Min,
  Adds,
  Muls,
  Maxs,
  Mins,
  MulAddDst,
  Duplicate,
  Cast,
  Compare,
  Select,
  ReduceSum,
  Trunc,
  ClampMax,
  ClampMin,
  Clamp,
  WelfordUpdate,
  WelfordFinalize,
};
constexpr int api_count = static_cast<int>(api::WelfordFinalize) + 1;

// Level 2 takes a count; level 0 takes one of two kinds of mask.
enum class call_form : std::uint8_t { count, continuous_mask, bit_mask };

// The Config algorithms of all functions. P0 and P1 are the vendor's PRECISION_0ULP and PRECISION_1ULP.
enum class algorithm : std::uint8_t {
  intrinsic,
  fast_inverse,
  diff_compensation,
  p1_ftz_true,
  p0_ftz_true,
  p0_ftz_false,
  p1_ftz_false,
};

enum class RoundMode : std::uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
};
using mode_set = enum_set<RoundMode>;

enum class CMPMODE : std::uint8_t { LT, GT, EQ, LE, GE, NE };

// All of a call that decides which instruction runs.
struct call_kind {
  api function;
  dtype type;    // Of the result.
  dtype source;  // Of the operands.
  call_form form = call_form::count;
  algorithm algo = algorithm::intrinsic;
  RoundMode mode = RoundMode::CAST_NONE;
  CMPMODE comparison = CMPMODE::LT;
};

// From strong to weak.
enum class evidence : std::uint8_t { specified, captured, matched, bounded, assumed };

constexpr std::uint32_t block_bytes = 32;
constexpr std::uint32_t blocks_per_repeat = 8;
constexpr std::uint32_t repeat_bytes = block_bytes * blocks_per_repeat;

}  // namespace ulpgate
