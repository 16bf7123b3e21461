// The f16, bf16 and f32 instructions, built once per instruction set.
#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/lanes/float_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl/lanes/sequences-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

// One vector expression of the named operands becomes a loop over the job.
#define ULPGATE_RAW(arity, operands, expression) \
  transform<T, T, arity>(job, [=] operands HWY_ATTR { return expression; })
#define ULPGATE_UNARY(expression) ULPGATE_RAW(1, (floats x), with_generated_nan(expression))
#define ULPGATE_BINARY(expression) ULPGATE_RAW(2, (floats a, floats b), with_generated_nan(expression))

// Stores function(even lanes, odd lanes) of a source twice as long as the result.
template <class T, class Function>
void transform_pairs(const lane_job job, const Function function) {
  using word = std::conditional_t<sizeof(T) == 2, std::uint16_t, float>;
  const hn::Rebind<word, float_tag> d;
  for (std::size_t at = 0; at < job.count; at += hn::Lanes(df)) {
    hn::Vec<decltype(d)> even;
    hn::Vec<decltype(d)> odd;
    hn::LoadInterleaved2(d, static_cast<const word*>(job.sources[0]) + 2 * at, even, odd);
    if constexpr (sizeof(T) == 2) {
      lane_format<T>::store(with_generated_nan(function(widen_half(even), widen_half(odd))), job.result, at);
    } else {
      lane_format<T>::store(with_generated_nan(function(even, odd)), job.result, at);
    }
  }
}

// Abs and Neg change the sign bit alone, also of a NaN, unless they saturate.
template <class T>
void run_sign_change(const instruction& step, const lane_job& job) {
  using word = std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>;
  constexpr auto sign = static_cast<word>(lane_format<T>::format.sign_bit());
  const bool negate = step.code == opcode::neg;
  if (step.saturate) return ULPGATE_UNARY(saturated<T>(negate ? hn::Neg(x) : hn::Abs(x)));
  const word keep = negate ? static_cast<word>(~word{0}) : sign - 1;
  const word flip = negate ? sign : 0;
  transform_values<word, word, 1>(job, [=](word x) HWY_ATTR { return (x & keep) ^ flip; });
}

void run_float_only(const instruction& step, const lane_job& job) {
  using T = float;
  const unit<T> u{step.flush, false};
  const bool early = step.early_div;
  switch (step.code) {
    case opcode::sqrt_refined: return ULPGATE_UNARY(sqrt_refined(u, x));
    case opcode::rsqrt_refined: return ULPGATE_UNARY(rsqrt_refined(u, x));
    case opcode::div_compensated: return ULPGATE_BINARY(div_compensated(u, a, b, early));
    case opcode::reciprocal_compensated: return ULPGATE_UNARY(div_compensated(u, splat(1), x, early));
    case opcode::div_subnormal_compensated:
      return ULPGATE_RAW(2, (floats a, floats b), div_subnormal<true>(u, a, b, early));
    case opcode::rsqrt_subnormal_compensated:
      return ULPGATE_RAW(1, (floats x), div_subnormal<true>(u, splat(1), sqrt_refined(u, x), early));
    default: throw std::logic_error("no such float instruction");
  }
}

template <class T>
void run_half_or_float(const instruction& step, const lane_job& job) {
  const unit<T> u{step.flush, step.saturate};
  const bool early = step.early_div;
  switch (step.code) {
    case opcode::abs:
    case opcode::neg: return run_sign_change<T>(step, job);
    case opcode::relu: return ULPGATE_UNARY(u.relu(x));
    case opcode::div: return ULPGATE_BINARY(u.div(a, b));
    case opcode::exp: return transform_twins<T>(job, [=](twin x) HWY_ATTR { return u.exp(x); });
    case opcode::ln: return transform_twins<T>(job, [=](twin x) HWY_ATTR { return u.ln(x); });
    case opcode::sqrt: return ULPGATE_UNARY(u.sqrt(x));
    case opcode::reciprocal_estimate: return ULPGATE_UNARY(u.reciprocal_estimate(x));
    case opcode::rsqrt_estimate: return ULPGATE_UNARY(u.rsqrt_estimate(x));
    case opcode::reciprocal: return ULPGATE_UNARY(u.div(splat(1), x));
    case opcode::rsqrt: return ULPGATE_UNARY(rsqrt(u, x));
    case opcode::exp_subnormal: return transform_twins<T>(job, [=](twin x) HWY_ATTR { return exp_subnormal(u, x); });
    case opcode::ln_subnormal: return transform_twins<T>(job, [=](twin x) HWY_ATTR { return ln_subnormal(u, x); });
    case opcode::sqrt_subnormal: return ULPGATE_UNARY(sqrt_subnormal(u, x));
    case opcode::div_subnormal: return ULPGATE_RAW(2, (floats a, floats b), div_subnormal<false>(u, a, b, early));
    case opcode::reciprocal_subnormal: return ULPGATE_RAW(1, (floats x), div_subnormal<false>(u, splat(1), x, early));
    case opcode::rsqrt_subnormal:
      return ULPGATE_RAW(1, (floats x), div_subnormal<false>(u, splat(1), sqrt_subnormal(u, x), early));
    case opcode::pair_add: return transform_pairs<T>(job, [=](floats a, floats b) HWY_ATTR { return u.add(a, b); });
    case opcode::complex_abs:
      return transform_pairs<T>(
          job, [=](floats re, floats im) HWY_ATTR { return u.sqrt(u.add(u.mul(re, re), u.mul(im, im))); });
    default: return run_float_only(step, job);
  }
}

template <class T>
void run_any(const instruction& step, const lane_job& job) {
  const unit<T> u{false, step.saturate};
  // The store rounds, and a sum that would round to infinity saturates to the same value before as after.
  switch (step.code) {
    case opcode::add: return ULPGATE_BINARY(u.limit(hn::Add(a, b)));
    case opcode::sub: return ULPGATE_BINARY(u.limit(hn::Sub(a, b)));
    case opcode::mul: return ULPGATE_BINARY(u.limit(hn::Mul(a, b)));
    case opcode::max: return ULPGATE_BINARY(u.max(a, b));
    case opcode::min: return ULPGATE_BINARY(u.min(a, b));
    default: break;
  }
  if constexpr (std::is_same_v<T, bfloat16>) {
    throw std::logic_error("no such bf16 instruction");
  } else {
    run_half_or_float<T>(step, job);
  }
}

#undef ULPGATE_RAW
#undef ULPGATE_UNARY
#undef ULPGATE_BINARY

}  // namespace

void float_kernel(const instruction& step, const lane_job& job) {
  if (step.type == dtype::f32) return run_any<float>(step, job);
  if (step.type == dtype::f16) return run_any<half>(step, job);
  run_any<bfloat16>(step, job);
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {
HWY_EXPORT(float_kernel);
void run_float_kernel(const instruction& step, const lane_job& job) { HWY_DYNAMIC_DISPATCH(float_kernel)(step, job); }
}  // namespace ulpgate
#endif
