// The float instructions of several steps or several types, built once per instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/lanes/compound_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl/lanes/unit-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

// a * b + c for halves, in a float that rounds to half as the exact value does. The product is exact, and the sum is
// rounded to odd, for which Knuth's two-sum gives the direction.
HWY_INLINE floats fused_for_half(floats a, floats b, floats c) {
  const floats product = hn::Mul(a, b);
  const floats sum = hn::Add(product, c);
  const floats part = hn::Sub(sum, product);
  const floats rest = hn::Add(hn::Sub(product, hn::Sub(sum, part)), hn::Sub(c, part));
  const ints inward = hn::BroadcastSignBit(bits_of(hn::Xor(rest, sum)));
  const floats odd = from_bits(hn::Or(hn::Add(bits_of(sum), inward), splat_int(1)));
  return hn::IfThenElse(hn::Gt(hn::Abs(rest), hn::Zero(df)), odd, sum);
}

// The factors are of type From, and the addend of the result's.
template <class To, class From>
void multiply_add(const instruction& step, const lane_job job) {
  const unit<To> u{false, step.saturate};
  const auto run = [&](auto function) HWY_ATTR {
    for (std::size_t at = 0; at < job.count; at += hn::Lanes(df)) {
      const floats a = lane_format<From>::load(job.sources[0], at & job.index_masks[0]);
      const floats b = lane_format<From>::load(job.sources[1], at & job.index_masks[1]);
      const floats c = lane_format<To>::load(job.sources[2], at & job.index_masks[2]);
      lane_format<To>::store(with_generated_nan(function(a, b, c)), job.result, at);
    }
  };
  if (step.code == opcode::multiply_add) {
    run([=](floats a, floats b, floats c) HWY_ATTR { return u.add(u.mul(a, b), c); });
  } else if constexpr (std::is_same_v<To, half>) {
    run([=](floats a, floats b, floats c) HWY_ATTR { return u.finish(fused_for_half(a, b, c)); });
  } else {  // bf16 is fused in float and rounded again.
    run([](floats a, floats b, floats c) HWY_ATTR { return fused(a, b, c); });
  }
}

// The two powers of two are the vendor's. They change a result only where the product underflows.
void dequantize(const instruction& step, const lane_job job) {
  const unit<half> u{false, step.saturate};
  const floats scale = lane_format<half>::load(job.sources[1], 0);
  for (std::size_t at = 0; at < job.count; at += hn::Lanes(df)) {
    const floats x = hn::ConvertTo(df, hn::LoadU(di, static_cast<const std::int32_t*>(job.sources[0]) + at));
    const floats scaled = hn::Mul(hn::Mul(hn::Mul(x, splat(0x1p-17F)), scale), splat(0x1p17F));
    lane_format<half>::store(with_generated_nan(u.finish(scaled)), job.result, at);
  }
}

template <class T>
void pair_extremes(const instruction& step, const lane_job job) {
  const unit<T> u{false, step.saturate};
  for (std::size_t at = 0; at < job.count; at += hn::Lanes(df)) {
    float both[2 * lane_group];
    hn::StoreU(lane_format<T>::load(job.sources[0], 2 * at), df, both);
    hn::StoreU(lane_format<T>::load(job.sources[0], 2 * at + hn::Lanes(df)), df, both + hn::Lanes(df));
    floats even;
    floats odd;
    hn::LoadInterleaved2(df, both, even, odd);
    lane_format<T>::store(with_generated_nan(step.code == opcode::pair_max ? u.max(even, odd) : u.min(even, odd)),
                          job.result, at);
  }
}

template <class T>
void run_typed(const instruction& step, const lane_job& job) {
  if (joins_pairs(step.code)) return pair_extremes<T>(step, job);
  if (step.code != opcode::leaky_relu) return multiply_add<T, T>(step, job);
  // The sign bit decides, so -0 is multiplied too.
  transform<T, T, 2>(job, [u = unit<T>{false, step.saturate}](floats x, floats slope) HWY_ATTR {
    return with_generated_nan(
        u.limit(hn::IfThenElse(as_float_mask(hn::Lt(bits_of(x), hn::Zero(di))), hn::Mul(x, slope), x)));
  });
}

}  // namespace

void compound_kernel(const instruction& step, const lane_job& job) {
  if (step.code == opcode::dequantize) return dequantize(step, job);
  if (step.type != step.source) return multiply_add<float, half>(step, job);
  if (step.type == dtype::bf16) return multiply_add<bfloat16, bfloat16>(step, job);
  step.type == dtype::f32 ? run_typed<float>(step, job) : run_typed<half>(step, job);
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {
HWY_EXPORT(compound_kernel);
void run_compound_kernel(const instruction& step, const lane_job& job) {
  HWY_DYNAMIC_DISPATCH(compound_kernel)(step, job);
}
}  // namespace ulpgate
#endif
