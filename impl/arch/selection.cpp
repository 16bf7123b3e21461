#include "impl/arch/selection.h"

#include <stdexcept>

namespace ulpgate {
namespace {

bool keeps_subnormals(algorithm algo) {
  return algo == algorithm::fast_inverse || algo == algorithm::p0_ftz_false || algo == algorithm::p1_ftz_false;
}

opcode reciprocal_opcode(const architecture& arch, const call_kind& call) {
  if (arch.estimates) return opcode::reciprocal_estimate;
  if (is_integer(call.type) || !keeps_subnormals(call.algo)) return opcode::reciprocal;
  return arch.early_precise_div ? opcode::reciprocal_compensated : opcode::reciprocal_subnormal;
}

opcode rsqrt_opcode(const architecture& arch, const call_kind& call) {
  const bool level0 = call.form != call_form::count;
  if (arch.estimates) return level0 && arch.level0_rsqrt_divides ? opcode::rsqrt : opcode::rsqrt_estimate;
  if (!keeps_subnormals(call.algo)) return opcode::rsqrt;
  if (call.type == dtype::f16) return opcode::rsqrt_subnormal;
  return level0 ? opcode::rsqrt_subnormal_compensated : opcode::rsqrt_refined;
}

opcode div_opcode(algorithm algo) {
  switch (algo) {
    case algorithm::diff_compensation:
    case algorithm::p0_ftz_true: return opcode::div_compensated;
    case algorithm::p0_ftz_false: return opcode::div_subnormal_compensated;
    case algorithm::p1_ftz_false: return opcode::div_subnormal;
    case algorithm::intrinsic:
    case algorithm::fast_inverse:
    case algorithm::p1_ftz_true: break;
  }
  return opcode::div;
}

opcode opcode_of(const architecture& arch, const call_kind& call) {
  const bool precise = keeps_subnormals(call.algo);
  switch (call.function) {
    case api::Relu: return opcode::relu;
    case api::Abs: return is_complex(call.source) ? opcode::complex_abs : opcode::abs;
    case api::Neg: return opcode::neg;
    case api::Not: return opcode::bit_not;
    case api::Exp: return precise ? opcode::exp_subnormal : opcode::exp;
    case api::Ln: return precise ? opcode::ln_subnormal : opcode::ln;
    case api::Sqrt:
      return !precise                               ? opcode::sqrt
             : call.algo == algorithm::p1_ftz_false ? opcode::sqrt_subnormal
                                                    : opcode::sqrt_refined;
    case api::Reciprocal: return reciprocal_opcode(arch, call);
    case api::Rsqrt: return rsqrt_opcode(arch, call);
    case api::Div: return div_opcode(call.algo);
    case api::And: return opcode::bit_and;
    case api::Or: return opcode::bit_or;
    case api::ShiftLeft: return opcode::shift_left;
    case api::ShiftRight: return opcode::shift_right;
    case api::LeakyRelu: return opcode::leaky_relu;
    case api::Add:
    case api::AddRelu:
    case api::Adds: return opcode::add;
    case api::Sub:
    case api::SubRelu: return opcode::sub;
    case api::Mul:
    case api::Muls: return opcode::mul;
    case api::Max:
    case api::Maxs: return opcode::max;
    case api::Min:
    case api::Mins: return opcode::min;
    case api::Axpy:
      if (call.type == dtype::bf16) return opcode::multiply_add;  // The library has a Mul and an Add for it.
      [[fallthrough]];
    case api::FusedMulAdd:
    case api::MulAddRelu:
    case api::MulAddDst: return arch.fuses_multiply_add ? opcode::fused_multiply_add : opcode::multiply_add;
    case api::Copy:
    case api::Duplicate: return opcode::copy;
    case api::Cast: return call.source == dtype::i32 && call.type == dtype::f16 ? opcode::dequantize : opcode::cast;
    case api::Compare: return opcode::compare;
    case api::Select: return opcode::select;
    case api::ReduceSum: return opcode::pair_add;
    case api::ReduceMax: return opcode::pair_max;
    case api::ReduceMin: return opcode::pair_min;
    default: throw std::logic_error("this function is not one instruction");
  }
}

bool is_unpublished(const instruction& step) {
  return opcode_rows[step.code].known_by == provenance::unpublished && !is_integer(step.type);
}

rounding rounding_of(RoundMode mode) {
  switch (mode) {
    case RoundMode::CAST_FLOOR: return rounding::down;
    case RoundMode::CAST_CEIL: return rounding::up;
    case RoundMode::CAST_ROUND: return rounding::nearest_away;
    case RoundMode::CAST_TRUNC: return rounding::toward_zero;
    case RoundMode::CAST_ODD: return rounding::odd;
    case RoundMode::CAST_NONE:
    case RoundMode::CAST_RINT:
    case RoundMode::CAST_HYBRID: break;
  }
  return rounding::nearest_even;
}

dtype word_of(dtype type) {
  const std::size_t size = size_of(type);
  return size == 1 ? dtype::u8 : size == 2 ? dtype::u16 : size == 4 ? dtype::u32 : dtype::u64;
}

}  // namespace

instruction select_instruction(const architecture& arch, bool saturating, const call_kind& call) {
  instruction step{opcode_of(arch, call), call.type, call.source};
  const opcode code = step.code;
  if (code == opcode::copy || code == opcode::bit_not || code == opcode::select) {
    step.type = step.source = word_of(call.type);
  } else if (code == opcode::cast || code == opcode::shift_right) {
    step.mode = rounding_of(call.mode);
  } else if (code == opcode::compare) {
    step.comparison = call.comparison;
    step.nan_is_unequal = arch.nan_is_unequal || call.comparison != CMPMODE::NE;
  }
  step.rectify = api_set{api::AddRelu, api::SubRelu, api::MulAddRelu}.has(call.function);
  step.flush = arch.flushes && is_unpublished(step);
  step.saturate = saturating && (step.type == dtype::f16 || (step.type == dtype::bf16 && code == opcode::cast));
  step.early_div = arch.early_precise_div && opcode_rows[code].divides_in_software;
  return step;
}

int uncertain_steps(const instruction& step) {
  return is_unpublished(step) && step.captured == nullptr ? opcode_rows[step.code].uncertain_steps : 0;
}

evidence evidence_of(const architecture& arch, const instruction& step) {
  const provenance known_by = opcode_rows[step.code].known_by;
  if (step.captured != nullptr) return evidence::captured;
  if (known_by == provenance::definition || (known_by == provenance::ordering && is_integer(step.type)))
    return evidence::specified;
  if (arch.stand_in != 0) return evidence::assumed;
  if (is_unpublished(step)) return evidence::bounded;
  if (known_by != provenance::samples || is_integer(step.type)) return evidence::specified;
  // The tree reproduces the published sums, except two of the saturating ones.
  return step.code == opcode::pair_add && step.saturate ? evidence::assumed : evidence::matched;
}

}  // namespace ulpgate
