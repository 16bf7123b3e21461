// The chip's floating-point instructions on one vector.
//
// 16-bit values are computed in float and rounded again. For + - * / and sqrt that equals rounding once, since
// float has at least 2p + 2 bits (Figueroa 1995).
#if defined(ULPGATE_LANES_UNIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_LANES_UNIT_INL
#undef ULPGATE_LANES_UNIT_INL
#else
#define ULPGATE_LANES_UNIT_INL
#endif

#include "impl/lanes/elementary-inl.h"
#include "impl/lanes/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {

// a * b + c with one rounding. Highway's MulAdd rounds twice on targets without the instruction.
HWY_INLINE floats fused(floats a, floats b, floats c) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON
  return hn::MulAdd(a, b, c);
#else
  float lanes[3][lane_group];
  hn::StoreU(a, df, lanes[0]);
  hn::StoreU(b, df, lanes[1]);
  hn::StoreU(c, df, lanes[2]);
  for (std::size_t at = 0; at < hn::Lanes(df); ++at)
    lanes[0][at] = __builtin_fmaf(lanes[0][at], lanes[1][at], lanes[2][at]);
  return hn::LoadU(df, lanes[0]);
#endif
}

// Hardware, not Highway's approximation for the one-lane target.
HWY_INLINE floats square_root(floats x) {
#if HWY_TARGET == HWY_SCALAR
  return splat(__builtin_sqrtf(hn::GetLane(x)));
#else
  return hn::Sqrt(x);
#endif
}

HWY_INLINE floats nearest_integer(floats small) { return hn::Sub(hn::Add(small, splat(0x1p23F)), splat(0x1p23F)); }

template <class T>
struct unit {
  using format = lane_format<T>;
  bool flush;
  bool saturate;

  HWY_INLINE floats limit(floats x) const {
    if constexpr (std::is_same_v<T, half>) {
      if (saturate) return saturated<half>(x);
    }
    return x;
  }
  HWY_INLINE floats finish(floats x) const { return limit(format::round(x)); }
  HWY_INLINE floats flushed(floats x) const {
    return flush ? hn::IfThenElse(hn::Lt(hn::Abs(x), splat(format::smallest_normal)), sign_of(x), x) : x;
  }

  HWY_INLINE floats add(floats a, floats b) const { return finish(hn::Add(a, b)); }
  HWY_INLINE floats sub(floats a, floats b) const { return finish(hn::Sub(a, b)); }
  HWY_INLINE floats mul(floats a, floats b) const { return finish(hn::Mul(a, b)); }
  HWY_INLINE floats div(floats a, floats b) const { return flushed(finish(hn::Div(flushed(a), flushed(b)))); }
  HWY_INLINE floats sqrt(floats x) const { return finish(square_root(flushed(x))); }
  // Exp of a subnormal is 1, flushed or not.
  HWY_INLINE twin exp(twin x) const {
    return each([this](floats v) HWY_ATTR { return limit(v); },
                rounded_exp<T>(x, [this](floats v) HWY_ATTR { return flushed(v); }));
  }
  HWY_INLINE twin ln(twin x) const {
    return each([this](floats v) HWY_ATTR { return limit(v); },
                rounded_ln<T>(x, [this](floats v) HWY_ATTR { return flushed(v); }));
  }

  // NaN stays, and -0 gives +0.
  HWY_INLINE floats relu(floats x) const { return limit(hn::IfThenZeroElse(hn::Le(x, hn::Zero(df)), x)); }

  // A NaN in either operand wins, and -0 orders below +0. Equal operands differ at most in a zero's sign.
  HWY_INLINE floats max(floats a, floats b) const {
    const floats larger = hn::IfThenElse(hn::Or(hn::Gt(a, b), is_nan(a)), a, b);
    return limit(hn::IfThenElse(hn::Eq(a, b), hn::And(a, b), larger));
  }
  HWY_INLINE floats min(floats a, floats b) const {
    const floats smaller = hn::IfThenElse(hn::Or(hn::Lt(a, b), is_nan(a)), a, b);
    return limit(hn::IfThenElse(hn::Eq(a, b), hn::Or(a, b), smaller));
  }

  // Arm's FRECPE: the reciprocal of the midpoint of one of 256 cells per binade, rounded to 9 bits.
  // 512/c is at least 1/2046 from a tie, so the float division decides it.
  HWY_INLINE floats reciprocal_estimate(floats x) const {
    const float_mask subnormal = hn::Lt(hn::Abs(x), splat(0x1p-126F));
    const floats scale = hn::IfThenElse(subnormal, splat(0x1p24F), splat(1));
    const ints bits = bits_of(hn::Mul(x, scale));
    const floats midpoint = from_bits(hn::Or(hn::And(bits, splat_int(0x7f8000)), splat_int(0x3f804000)));
    const floats entry = nearest_integer(hn::Div(splat(512), midpoint));
    const floats twice_inverse_binade = hn::AndNot(from_bits(bits), splat(infinity));  // 0 for inf, inf for 0.
    const floats magnitude = hn::Mul(hn::Mul(hn::Mul(entry, splat(0x1p-10F)), scale), twice_inverse_binade);
    return finish(hn::IfThenElse(is_nan(x), x, hn::Or(magnitude, sign_of(x))));
  }

  // Arm's FRSQRTE: likewise, with 128 cells in each of [1, 2) and [2, 4).
  HWY_INLINE floats rsqrt_estimate(floats x) const {
    const float_mask subnormal = hn::Lt(x, splat(0x1p-126F));
    const ints bits = bits_of(hn::Abs(hn::Mul(x, hn::IfThenElse(subnormal, splat(0x1p24F), splat(1)))));
    const ints offset = hn::Sub(bits, bits_of(splat(1)));
    const floats midpoint = from_bits(hn::Add(hn::And(offset, splat_int(0xff0000)), splat_int(0x3f808000)));
    const floats entry = nearest_integer(hn::Div(splat(512), square_root(midpoint)));
    const floats power = from_bits(hn::ShiftLeft<23>(hn::Sub(splat_int(127 - 9), hn::ShiftRight<24>(offset))));
    const floats estimate = hn::Mul(hn::Mul(entry, power), hn::IfThenElse(subnormal, splat(0x1p12F), splat(1)));

    const floats at_zero = hn::IfThenElse(hn::Eq(x, hn::Zero(df)), hn::Or(x, splat(infinity)), splat_bits(0x7fffffff));
    const floats positive = hn::IfThenElseZero(hn::Lt(x, splat(infinity)), estimate);
    return limit(hn::IfThenElse(hn::Gt(x, hn::Zero(df)), positive, at_zero));
  }
};

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
