// What the library of 3510 and 5102 builds from Exp, Ln, Sqrt and Div. The order of the steps is the vendor's,
// and so are their errors.
#if defined(ULPGATE_LANES_SEQUENCES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_LANES_SEQUENCES_INL
#undef ULPGATE_LANES_SEQUENCES_INL
#else
#define ULPGATE_LANES_SEQUENCES_INL
#endif

#include "impl/lanes/unit-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {

template <class T>
constexpr float two_to_fraction_bits = static_cast<float>(lane_format<T>::format.smallest_normal());

// The sequences scale what lies strictly below this, so they miss this one subnormal.
template <class T>
constexpr float largest_subnormal = lane_format<T>::smallest_normal*(1 - 1 / two_to_fraction_bits<T>);

template <class T>
HWY_INLINE floats rsqrt(const unit<T>& u, floats x) {
  const floats root = u.sqrt(x);
  return hn::IfThenElse(hn::Lt(x, hn::Zero(df)), root, u.div(splat(1), root));
}

template <class T>
HWY_INLINE twin exp_subnormal(const unit<T>& u, twin x) {
  const auto is_flushed = [](floats result) HWY_ATTR { return hn::Lt(result, splat(lane_format<T>::smallest_normal)); };
  const twin direct = u.exp(x);
  if (!any(is_flushed, direct)) return direct;
  // From here down, the square of the root rounds to 0 too.
  constexpr float vanishing = std::is_same_v<T, float> ? -105 : -18;
  if (!any([](floats v) HWY_ATTR { return hn::Not(hn::Le(v, splat(vanishing))); }, x)) return direct;
  const twin roots = u.exp(each([&](floats v) HWY_ATTR { return u.div(v, splat(2)); }, x));
  return each([&](floats result, floats root)
                  HWY_ATTR { return hn::IfThenElse(is_flushed(result), u.mul(root, root), result); },
              direct, roots);
}

template <class T>
HWY_INLINE twin ln_subnormal(const unit<T>& u, twin x) {
  constexpr float correction = static_cast<T>(-lane_format<T>::format.fraction_bits * ln2);
  const auto is_small = [](floats v) HWY_ATTR { return hn::Lt(v, splat(largest_subnormal<T>)); };
  const twin logarithms = u.ln(each(
      [&](floats v) HWY_ATTR { return hn::IfThenElse(is_small(v), u.mul(v, splat(two_to_fraction_bits<T>)), v); }, x));
  return each(
      [&](floats v, floats result) HWY_ATTR {
        return hn::IfThenElse(is_small(v), with_generated_nan(u.add(result, splat(correction))), result);
      },
      x, logarithms);
}

template <class T>
HWY_INLINE floats sqrt_subnormal(const unit<T>& u, floats x) {
  constexpr float root_scale = std::is_same_v<T, float> ? 0x1p12F : 0x1p6F;
  const float_mask small = hn::Lt(x, splat(largest_subnormal<T>));
  const floats root = u.sqrt(hn::IfThenElse(small, u.mul(x, splat(root_scale * root_scale)), x));
  return hn::IfThenElse(small, u.mul(root, splat(1 / root_scale)), root);
}

HWY_INLINE floats halved(floats x) { return hn::Mul(x, splat(0.5F)); }

// One Newton step on 1/sqrt(x), then one on sqrt(x).
HWY_INLINE floats sqrt_refined(const unit<float>& u, floats x) {
  if (hn::AllFalse(df, hn::Ge(x, hn::Zero(df)))) return splat_bits(0x7fffffff);
  const float_mask small = hn::Lt(x, splat(1));
  const floats scaled = hn::Mul(x, hn::IfThenElse(small, splat(0x1p24F), splat(1)));
  floats inverse = u.div(splat(1), u.sqrt(scaled));
  inverse = fused(fused(hn::Mul(inverse, scaled), hn::Neg(inverse), splat(1)), halved(inverse), inverse);
  floats root = hn::Mul(inverse, scaled);
  root = fused(halved(inverse), fused(root, hn::Neg(root), scaled), root);
  root = hn::Mul(root, hn::IfThenElse(small, splat(0x1p-12F), splat(1)));
  return hn::IfThenElse(hn::Or(hn::Eq(x, hn::Zero(df)), hn::Eq(x, splat(infinity))), x, root);
}

// sqrt(1/x), one Newton step, then a correction from both residuals. Above 2^126, 1/x is flushed.
HWY_INLINE floats rsqrt_refined(const unit<float>& u, floats x) {
  const float_mask small = hn::Lt(x, splat(0x1p-126F));
  const floats scaled = hn::Mul(x, hn::IfThenElse(small, splat(0x1p24F), splat(1)));
  const floats inverse = u.div(splat(1), scaled);
  floats y = u.sqrt(inverse);
  y = hn::Mul(y, fused(hn::Mul(hn::Neg(halved(scaled)), y), y, splat(1.5F)));
  const floats residual = fused(scaled, fused(hn::Neg(y), y, inverse), fused(hn::Neg(scaled), inverse, splat(1)));
  y = hn::Mul(fused(halved(y), residual, y), hn::IfThenElse(small, splat(0x1p12F), splat(1)));
  y = hn::IfThenZeroElse(hn::Eq(x, splat(infinity)), y);
  return hn::IfThenElse(hn::Eq(x, hn::Zero(df)), hn::Or(x, splat(infinity)), y);
}

// Of the quotient and its two neighbours, the one with the smallest residual.
HWY_INLINE floats div_compensated(const unit<float>& u, floats a, floats b, bool early) {
  const floats quotient = u.div(a, b);
  if (!early) {  // Lift the dividend's exponent to -64, so that the residuals do not underflow.
    const ints lift = hn::Max(hn::Sub(bits_of(splat(0x1p-64F)), bits_of(hn::And(a, splat(infinity)))), hn::Zero(di));
    const floats scale = from_bits(hn::Add(lift, bits_of(splat(1))));
    a = hn::Mul(a, scale);
    b = hn::Mul(b, scale);
  }
  const float_mask ordinary =
      hn::And(hn::Gt(hn::Abs(quotient), hn::Zero(df)), hn::Lt(hn::Abs(quotient), splat(infinity)));
  const ints step = hn::IfThenElseZero(hn::RebindMask(di, ordinary), splat_int(1));
  const floats below = from_bits(hn::Sub(bits_of(quotient), step));
  const floats above = from_bits(hn::Add(bits_of(quotient), step));
  const auto residual = [&](floats q) HWY_ATTR { return hn::Abs(fused(q, hn::Neg(b), a)); };

  const float_mask keep = hn::Lt(residual(quotient), residual(below));
  const floats smallest = hn::IfThenElse(keep, residual(quotient), residual(below));
  return hn::IfThenElse(hn::Lt(residual(above), smallest), above, hn::IfThenElse(keep, quotient, below));
}

struct split_operand {
  float_mask lifted;   // It was subnormal and has been multiplied by 2^fraction_bits.
  float_mask regular;  // Neither zero nor infinite.
  floats value;
  floats significand;  // Signed, in [1, 2).
  ints exponent;       // Biased as a float's.
};

template <class T>
HWY_INLINE split_operand split(const unit<T>& u, floats x) {
  const floats magnitude = hn::Abs(x);
  const float_mask lifted = hn::Lt(magnitude, splat(largest_subnormal<T>));
  const floats value = hn::IfThenElse(lifted, u.mul(x, splat(two_to_fraction_bits<T>)), x);
  split_operand fields{lifted, hn::And(hn::Gt(magnitude, hn::Zero(df)), hn::Lt(magnitude, splat(infinity))), value,
                       hn::Or(hn::AndNot(splat(infinity), value), splat(1)),
                       hn::ShiftRight<23>(bits_of(hn::Abs(value)))};
  if constexpr (std::is_same_v<T, half>) {
    // The one subnormal that is not lifted gets a hidden bit all the same. A float's own fields do that above.
    const floats misread = hn::Or(splat(2 - 1 / two_to_fraction_bits<T>), sign_of(x));
    fields.significand = hn::IfThenElse(hn::Eq(magnitude, splat(largest_subnormal<T>)), misread, fields.significand);
  }
  return fields;
}

// Divides the significands and multiplies by the power of two, so a subnormal result is rounded twice.
template <bool Compensated, class T>
HWY_NOINLINE floats div_by_fields(const unit<T> u, floats a, floats b, bool early) {
  constexpr int bias = lane_format<T>::format.bias();
  constexpr int lowest = std::is_same_v<T, float> ? -23 : -9;
  constexpr int highest = 2 * bias + 1;
  constexpr float lift = two_to_fraction_bits<T>;
  const split_operand top = split(u, a);
  const split_operand bottom = split(u, b);
  const float_mask regular = hn::And(top.regular, bottom.regular);
  const floats dividend = hn::IfThenElse(regular, top.significand, top.value);
  const floats divisor = hn::IfThenElse(regular, bottom.significand, bottom.value);

  floats q = hn::Zero(df);
  if constexpr (Compensated) {
    q = div_compensated(u, dividend, divisor, true);  // Significands need no lift.
  } else {
    q = u.div(dividend, divisor);
  }
  q = u.mul(q, hn::IfThenElse(top.lifted, hn::IfThenElse(bottom.lifted, splat(1), splat(1 / lift)),
                              hn::IfThenElse(bottom.lifted, splat(lift), splat(1))));

  // s is the biased exponent of the power. Its two factors keep the first product exact in float.
  const ints s = hn::Add(hn::Sub(top.exponent, bottom.exponent), splat_int(bias));
  const ints power = hn::Sub(hn::Min(hn::Max(s, splat_int(lowest)), splat_int(highest)), splat_int(bias));
  const ints first = hn::ShiftRight<1>(power);
  const auto two_to = [](ints n) HWY_ATTR { return from_bits(hn::ShiftLeft<23>(hn::Add(n, splat_int(127)))); };
  floats result = u.mul(hn::Mul(q, two_to(first)), two_to(hn::Sub(power, first)));

  const floats sign = sign_of(q);
  const float_mask at_lowest = as_float_mask(hn::Eq(s, splat_int(lowest)));
  if (!early) {
    const floats smallest = splat(lane_format<T>::smallest_normal / lift);
    const floats edge = hn::IfThenElseZero(hn::Gt(hn::Abs(dividend), hn::Abs(divisor)), smallest);
    result = hn::IfThenElse(at_lowest, hn::Or(sign, edge), result);
  } else if constexpr (std::is_same_v<T, float>) {
    result = hn::IfThenElse(at_lowest, sign, result);  // The vendor's factor, 2^-150, is zero.
  }
  result = hn::IfThenElse(as_float_mask(hn::Lt(s, splat_int(lowest))), sign, result);
  result = hn::IfThenElse(as_float_mask(hn::Gt(s, splat_int(highest))), hn::Or(sign, splat(infinity)), result);
  result = hn::IfThenElse(regular, result, with_generated_nan(q));
  return hn::IfThenElse(hn::Or(is_nan(a), is_nan(b)), splat_bits(0x7fc00000), result);
}

// Where no operand, quotient or residual comes near the ends of the range, the powers of two change no rounding.
template <bool Compensated, class T>
HWY_INLINE floats div_subnormal(const unit<T>& u, floats a, floats b, bool early) {
  if constexpr (std::is_same_v<T, float>) {
    const auto within = [](floats x, float limit) HWY_ATTR {
      return hn::And(hn::Gt(hn::Abs(x), splat(1 / limit)), hn::Lt(hn::Abs(x), splat(limit)));
    };
    if (hn::AllTrue(df, hn::And(within(a, 0x1p16F), within(b, 0x1p108F)))) {
      const unit<float> plain{false, false};
      return Compensated ? div_compensated(plain, a, b, true) : plain.div(a, b);
    }
    if (hn::AllTrue(df, is_nan(b))) return splat_bits(0x7fc00000);
  }
  return div_by_fields<Compensated>(u, a, b, early);
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
