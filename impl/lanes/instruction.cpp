#include "impl/lanes/instruction.h"

namespace ulpgate {

bool is_arithmetic(opcode code) {
  switch (code) {
    case opcode::leaky_relu:
    case opcode::add:
    case opcode::sub:
    case opcode::mul:
    case opcode::div:
    case opcode::exp:
    case opcode::ln:
    case opcode::sqrt:
    case opcode::reciprocal_estimate:
    case opcode::rsqrt_estimate:
    case opcode::multiply_add:
    case opcode::fused_multiply_add:
    case opcode::pair_add:
    case opcode::reciprocal:
    case opcode::rsqrt:
    case opcode::complex_abs:
    case opcode::exp_subnormal:
    case opcode::ln_subnormal:
    case opcode::sqrt_subnormal:
    case opcode::sqrt_refined:
    case opcode::rsqrt_refined:
    case opcode::div_compensated:
    case opcode::div_subnormal:
    case opcode::div_subnormal_compensated:
    case opcode::reciprocal_compensated:
    case opcode::reciprocal_subnormal:
    case opcode::rsqrt_subnormal:
    case opcode::rsqrt_subnormal_compensated: return true;
    case opcode::copy:
    case opcode::relu:
    case opcode::abs:
    case opcode::neg:
    case opcode::bit_not:
    case opcode::bit_and:
    case opcode::bit_or:
    case opcode::shift_left:
    case opcode::shift_right:
    case opcode::max:
    case opcode::min:
    case opcode::pair_max:
    case opcode::pair_min:
    case opcode::cast:
    case opcode::dequantize:
    case opcode::compare:
    case opcode::select: break;
  }
  return false;
}

bool narrows(const instruction& cast) {
  if (is_integer(cast.type) || cast.type == cast.source) return false;
  // A float type holds every value of a shorter type, and not every value of another type of its own size.
  return size_of(cast.type) <= size_of(cast.source);
}

}  // namespace ulpgate
