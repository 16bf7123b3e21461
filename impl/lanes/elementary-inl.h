// Correctly rounded Exp and Ln. The vendor publishes no algorithm for either, only a bound of 1 ULP.
//
// Each is a Taylor polynomial in double lanes. Where its error bound straddles a rounding boundary, exp_exceeds
// decides. The result is therefore the same whether or not the target fuses MulAdd.
#if defined(ULPGATE_LANES_ELEMENTARY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_LANES_ELEMENTARY_INL
#undef ULPGATE_LANES_ELEMENTARY_INL
#else
#define ULPGATE_LANES_ELEMENTARY_INL
#endif

#include "impl/lanes/exp_exceeds.h"
#include "impl/lanes/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {

// Half of a float vector fills a double vector, except on the one-lane target.
#if HWY_TARGET == HWY_SCALAR
constexpr float_tag d_part;
#else
constexpr hn::Half<float_tag> d_part;
#endif
constexpr hn::Rebind<double, std::remove_const_t<decltype(d_part)>> dd;
using doubles = hn::Vec<decltype(dd)>;

constexpr double ln2 = 0x1.62e42fefa39efp-1;
constexpr double polynomial_error = 0x1p-40;  // Relative; holds for both functions.

// The floats nearest to the two ends of an enclosure.
struct bracket {
  floats inner;  // Nearer to zero.
  floats outer;
};

template <class Function>
HWY_INLINE bracket in_doubles(floats a, floats b, Function function) {
  const auto end = [](doubles value, double side)
                       HWY_ATTR { return hn::DemoteTo(d_part, hn::Mul(value, hn::Set(dd, 1 + side))); };
#if HWY_TARGET == HWY_SCALAR
  const doubles value = function(hn::PromoteTo(dd, a), hn::PromoteTo(dd, b));
  return {end(value, -polynomial_error), end(value, polynomial_error)};
#else
  const doubles low =
      function(hn::PromoteTo(dd, hn::LowerHalf(d_part, a)), hn::PromoteTo(dd, hn::LowerHalf(d_part, b)));
  const doubles high =
      function(hn::PromoteTo(dd, hn::UpperHalf(d_part, a)), hn::PromoteTo(dd, hn::UpperHalf(d_part, b)));
  return {hn::Combine(df, end(high, -polynomial_error), end(low, -polynomial_error)),
          hn::Combine(df, end(high, polynomial_error), end(low, polynomial_error))};
#endif
}

// Estrin's scheme for c[First] + c[First + 1] x + ..., given x, x^2, x^4 and x^8.
template <int First, int Count, int Size>
HWY_INLINE doubles polynomial(const double (&c)[Size], const doubles (&powers)[4]) {
  if constexpr (Count == 1) {
    return hn::Set(dd, c[First]);
  } else {
    constexpr int level = Count > 8 ? 3 : Count > 4 ? 2 : Count > 2 ? 1 : 0;
    constexpr int split = 1 << level;
    return hn::MulAdd(polynomial<First + split, Count - split>(c, powers), powers[level],
                      polynomial<First, split>(c, powers));
  }
}

template <int Size>
HWY_INLINE doubles polynomial(const double (&c)[Size], doubles x) {
  const doubles x2 = hn::Mul(x, x);
  const doubles x4 = hn::Mul(x2, x2);
  return polynomial<0, Size>(c, {x, x2, x4, hn::Mul(x4, x4)});
}

// exceeds(x, boundary) says whether the exact result is above the boundary.
template <class T, class Exceeds>
HWY_NOINLINE floats settle_lanes(floats x, bracket ends, Exceeds exceeds) {
  float inputs[lane_group];
  float inner[lane_group];
  float outer[lane_group];
  hn::StoreU(x, df, inputs);
  hn::StoreU(ends.inner, df, inner);
  hn::StoreU(ends.outer, df, outer);
  for (std::size_t lane = 0; lane < hn::Lanes(df); ++lane) {
    if (inner[lane] == outer[lane]) continue;
    const double midpoint = (static_cast<double>(inner[lane]) + static_cast<double>(outer[lane])) / 2;
    if (exceeds(inputs[lane], midpoint) == (midpoint > 0)) inner[lane] = outer[lane];
  }
  return hn::LoadU(df, inner);
}

template <class T, class Exceeds>
HWY_INLINE floats settle(floats x, bracket ends, Exceeds exceeds) {
  if constexpr (!std::is_same_v<T, float>) {
    // The floats may be rounding boundaries of T, so step off them before rounding again.
    const ints step = hn::IfThenElseZero(hn::RebindMask(di, hn::Gt(hn::Abs(ends.inner), hn::Zero(df))), splat_int(1));
    ends = {lane_format<T>::round(from_bits(hn::Sub(bits_of(ends.inner), step))),
            lane_format<T>::round(from_bits(hn::Add(bits_of(ends.outer), step)))};
  }
  if (HWY_LIKELY(hn::AllTrue(df, hn::Eq(ends.inner, ends.outer)))) return ends.inner;
  return settle_lanes<T>(x, ends, exceeds);
}

template <class T>
HWY_INLINE floats rounded_exp(floats x) {
  // Below 2^-25 in magnitude the result is 1; outside these limits it is 0 or infinity.
  constexpr float highest = std::is_same_v<T, float> ? 89 : 12;
  const float_mask near_zero = hn::Lt(hn::Abs(x), splat(0x1p-25F));
  const float_mask ordinary = hn::AndNot(near_zero, hn::And(hn::Gt(x, splat(-104)), hn::Lt(x, splat(highest))));
  const floats beyond = hn::IfThenZeroElse(hn::Lt(x, hn::Zero(df)), hn::Add(x, splat(infinity)));
  const floats special = hn::IfThenElse(near_zero, splat(1), beyond);
  if (hn::AllFalse(df, ordinary)) return special;

  x = hn::IfThenElseZero(ordinary, x);
  const bracket ends = in_doubles(x, x, [](doubles wide, doubles) HWY_ATTR {
    // x = k ln 2 + r with |r| < 0.347, off by under 2^-45. The series is cut below a relative 2^-41.5.
    static constexpr double series[] = {1,         1,          1.0 / 2,     1.0 / 6,      1.0 / 24,     1.0 / 120,
                                        1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800};
    const doubles shifter = hn::Set(dd, 0x1.8p52);  // Leaves k in the low bits of the sum.
    const doubles shifted = hn::MulAdd(wide, hn::Set(dd, 1 / ln2), shifter);
    const doubles r = hn::MulAdd(hn::Sub(shifted, shifter), hn::Set(dd, -ln2), wide);
    const hn::RebindToUnsigned<decltype(dd)> du;
    const auto exponent = hn::ShiftLeft<52>(hn::BitCast(du, shifted));
    return hn::BitCast(dd, hn::Add(hn::BitCast(du, polynomial(series, r)), exponent));
  });
  return hn::IfThenElse(ordinary, settle<T>(x, ends, exp_exceeds), special);
}

template <class T>
HWY_INLINE floats rounded_ln(floats x) {
  const float_mask ordinary = hn::And(hn::Gt(x, hn::Zero(df)), hn::Lt(x, splat(infinity)));
  const floats not_positive = hn::IfThenElse(hn::Eq(x, hn::Zero(df)), splat(-infinity), splat_bits(0x7fffffff));
  const floats special = hn::IfThenElse(hn::Gt(x, hn::Zero(df)), x, not_positive);
  if (hn::AllFalse(df, ordinary)) return special;

  // x = 2^k m with m in [0.707, 1.415). The bits of a subnormal, read as an integer, are 2^149 x.
  x = hn::IfThenElse(ordinary, x, splat(1));
  const float_mask subnormal = hn::Lt(x, splat(0x1p-126F));
  const ints normal = bits_of(hn::IfThenElse(subnormal, hn::ConvertTo(df, bits_of(x)), x));
  const ints offset = hn::Sub(normal, bits_of(splat(0.70710678F)));
  const floats m = from_bits(hn::Sub(normal, hn::And(offset, splat_int(-0x800000))));
  const floats k = hn::Sub(hn::ConvertTo(df, hn::ShiftRight<23>(offset)), hn::IfThenElseZero(subnormal, splat(149)));

  const bracket ends = in_doubles(m, k, [](doubles wide_m, doubles wide_k) HWY_ATTR {
    // ln m = 2 atanh s with s^2 < 0.0295. The series is cut below a relative 2^-44.7.
    static constexpr double series[] = {2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15};
    const doubles s = hn::Div(hn::Sub(wide_m, hn::Set(dd, 1)), hn::Add(wide_m, hn::Set(dd, 1)));
    return hn::MulAdd(s, polynomial(series, hn::Mul(s, s)), hn::Mul(wide_k, hn::Set(dd, ln2)));
  });
  const auto ln_exceeds = [](double input, double boundary) { return !exp_exceeds(boundary, input); };
  return hn::IfThenElse(ordinary, settle<T>(x, ends, ln_exceeds), special);
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
