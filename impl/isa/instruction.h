// An instruction holds everything that decides the bits of its results.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/isa/opcode.h"
#include "impl/isa/vector_unit.h"
#include "impl/numeric/dtype.h"
#include "impl/numeric/rounding.h"

namespace ulpgate {

struct instruction {
  opcode code = opcode::copy;
  dtype type = dtype::f32;    // Of the result.
  dtype source = dtype::f32;  // Of the operands.
  rounding mode = rounding::nearest_even;
  CMPMODE comparison = CMPMODE::LT;
  bool flush = false;
  bool saturate = false;
  bool wraps = false;    // A cast to an integer keeps the low bits.
  bool rectify = false;  // Relu follows.
  perturbation perturbed = perturbation::none;
  bool early_div = false;                   // See architecture::early_precise_div.
  bool nan_is_unequal = true;               // What CMPMODE::NE says of a NaN.
  const std::uint16_t* captured = nullptr;  // A device's own results for all half inputs, in place of the model.

  bool operator==(const instruction&) const = default;
};

// Whether a cast is to a float type that cannot hold every value of its source.
bool narrows(const instruction& cast);

// An addend has the result's type, which may be wider than the factors'.
constexpr dtype source_type(const instruction& step, std::size_t position) {
  return position == 2 || (position == 1 && step.code == opcode::dequantize) ? step.type : step.source;
}

}  // namespace ulpgate
