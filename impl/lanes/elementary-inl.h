// Correctly rounded Exp and Ln. The vendor publishes no algorithm for either, only a bound of 1 ULP.
//
// Each is a polynomial in double lanes. Where its error bound straddles a rounding boundary, exp_exceeds
// decides. The result is therefore the same whether or not the target fuses MulAdd.
#if defined(ULPGATE_LANES_ELEMENTARY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_LANES_ELEMENTARY_INL
#undef ULPGATE_LANES_ELEMENTARY_INL
#else
#define ULPGATE_LANES_ELEMENTARY_INL
#endif

#include <utility>

#include "impl/lanes/economise.h"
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
constexpr double polynomial_error = 0x1p-39;  // Relative; holds for both functions.

// Two vectors at once. One alone leaves the processor waiting on its chain of multiply-adds.
struct twin {
  floats first;
  floats second;
};

template <class Function, class... Twins>
HWY_INLINE twin each(Function function, Twins... operands) {
  return {function(operands.first...), function(operands.second...)};
}

template <class Test>
HWY_INLINE bool any(Test test, twin x) {
  return !hn::AllFalse(df, hn::Or(test(x.first), test(x.second)));
}

// The lanes of a twin, as doubles. The loops over its parts are unrolled, which interleaves their instructions.
constexpr int parts = HWY_TARGET == HWY_SCALAR ? 2 : 4;
struct wide {
  doubles part[parts];
};

template <class Function, class... Wides>
HWY_INLINE wide each_part(Function function, const Wides&... operands) {
  return [&]<int... Part>(std::integer_sequence<int, Part...>) HWY_ATTR {
    const auto at = [&](int index) HWY_ATTR { return function(operands.part[index]...); };
    return wide{{at(Part)...}};
  }
  (std::make_integer_sequence<int, parts>{});
}

HWY_INLINE wide widened(twin x) {
#if HWY_TARGET == HWY_SCALAR
  return {{hn::PromoteTo(dd, x.first), hn::PromoteTo(dd, x.second)}};
#else
  return {{hn::PromoteTo(dd, hn::LowerHalf(d_part, x.first)), hn::PromoteTo(dd, hn::UpperHalf(d_part, x.first)),
           hn::PromoteTo(dd, hn::LowerHalf(d_part, x.second)), hn::PromoteTo(dd, hn::UpperHalf(d_part, x.second))}};
#endif
}

HWY_INLINE twin narrowed(const wide& x, double factor) {
#if HWY_TARGET == HWY_SCALAR
  // Here Highway's conversion stops at the largest float, and does not overflow.
  const auto at = [&](int index) { return splat(static_cast<float>(hn::GetLane(x.part[index]) * factor)); };
  return {at(0), at(1)};
#else
  const auto at = [&](int index) HWY_ATTR {
    return hn::DemoteTo(d_part, factor == 1 ? x.part[index] : hn::Mul(x.part[index], hn::Set(dd, factor)));
  };
  return {hn::Combine(df, at(1), at(0)), hn::Combine(df, at(3), at(2))};
#endif
}

// c[First] + c[First + Step] x + c[First + 2 Step] x^2 + ..., by Horner's rule.
template <std::size_t First, std::size_t Step, std::size_t Size>
HWY_INLINE wide horner(const std::array<double, Size>& c, const wide& x) {
  if constexpr (First + Step >= Size) {
    return each_part([&](doubles) HWY_ATTR { return hn::Set(dd, c[First]); }, x);
  } else {
    return each_part([&](doubles rest, doubles v) HWY_ATTR { return hn::MulAdd(rest, v, hn::Set(dd, c[First])); },
                     horner<First + Step, Step>(c, x), x);
  }
}

// Whether a float's tie lies within polynomial_error of any lane, if all are in float's normal range. That error is
// below 2^14 last places of a double, and the 29 bits below a float's last place are 2^28 at a tie.
HWY_INLINE bool is_near_tie(const wide& x) {
  const hn::RebindToUnsigned<decltype(dd)> du;
  const auto near = [&](int index) HWY_ATTR {
    const auto moved = hn::Add(hn::BitCast(du, x.part[index % parts]), hn::Set(du, (1 << 28) + (1 << 14)));
    return hn::Eq(hn::And(moved, hn::Set(du, (1 << 29) - (1 << 15))), hn::Zero(du));
  };
  return !hn::AllFalse(du, hn::Or(hn::Or(near(0), near(1)), hn::Or(near(2), near(3))));
}

// exceeds(x, boundary) says whether the exact result is above the boundary.
template <class Exceeds>
HWY_NOINLINE floats settle_lanes(floats x, floats inner_end, floats outer_end, Exceeds exceeds) {
  float inputs[lane_group];
  float inner[lane_group];
  float outer[lane_group];
  hn::StoreU(x, df, inputs);
  hn::StoreU(inner_end, df, inner);
  hn::StoreU(outer_end, df, outer);
  for (std::size_t lane = 0; lane < hn::Lanes(df); ++lane) {
    if (!(inner[lane] < outer[lane] || inner[lane] > outer[lane])) continue;
    const double midpoint = (static_cast<double>(inner[lane]) + static_cast<double>(outer[lane])) / 2;
    if (exceeds(inputs[lane], midpoint) == (midpoint > 0)) inner[lane] = outer[lane];
  }
  return hn::LoadU(df, inner);
}

// Rounds a result that is within polynomial_error of `estimate`.
template <class T, class Exceeds>
HWY_INLINE twin settle(twin x, const wide& estimate, bool is_normal, Exceeds exceeds) {
  if (HWY_LIKELY((std::is_same_v<T, float> && is_normal && !is_near_tie(estimate)))) return narrowed(estimate, 1);
  twin inner = narrowed(estimate, 1 - polynomial_error);
  twin outer = narrowed(estimate, 1 + polynomial_error);
  if constexpr (!std::is_same_v<T, float>) {
    // The floats may be rounding boundaries of T, so step off them before rounding again.
    inner = each([](floats end) HWY_ATTR { return lane_format<T>::round(hn::Mul(end, splat(1 - 0x1p-23F))); }, inner);
    outer = each([](floats end) HWY_ATTR { return lane_format<T>::round(hn::Mul(end, splat(1 + 0x1p-23F))); }, outer);
  }
  if (HWY_LIKELY(hn::AllTrue(df, hn::And(hn::Eq(inner.first, outer.first), hn::Eq(inner.second, outer.second)))))
    return inner;
  return each([&](auto... vectors) HWY_ATTR { return settle_lanes(vectors..., exceeds); }, x, inner, outer);
}

// For |x| <= 104.
HWY_INLINE wide exp_estimate(twin x) {
  // x / ln 2 = k + r with |r| <= 1/2, off by under 2^-45. The polynomial for 2^r is off by a relative 2^-39.6.
  static constexpr auto series = economised<8>(
      [](int n) {
        double term = 1;
        for (int factor = 1; factor <= n; ++factor) term *= ln2 / factor;
        return term;
      },
      0.5);
  const doubles shifter = hn::Set(dd, 0x1.8p52);  // Leaves k in the low bits of the sum.
  const doubles scale = hn::Set(dd, 1 / ln2);
  const wide v = widened(x);
  const wide shifted = each_part([&](doubles a) HWY_ATTR { return hn::MulAdd(a, scale, shifter); }, v);
  const wide r =
      each_part([&](doubles a, doubles k) HWY_ATTR { return hn::MulAdd(a, scale, hn::Sub(shifter, k)); }, v, shifted);
  // Two chains in r^2 halve the wait.
  const wide square = each_part([](doubles a) HWY_ATTR { return hn::Mul(a, a); }, r);
  return each_part(
      [](doubles odd, doubles a, doubles even, doubles k) HWY_ATTR {
        const hn::RebindToUnsigned<decltype(dd)> du;
        return hn::BitCast(dd,
                           hn::Add(hn::BitCast(du, hn::MulAdd(odd, a, even)), hn::ShiftLeft<52>(hn::BitCast(du, k))));
      },
      horner<1, 2>(series, square), r, horner<0, 2>(series, square), shifted);
}

// `flush` is what the chip does to a subnormal result. Floats that are far from that skip it.
template <class T, class Flush>
HWY_INLINE twin rounded_exp(twin x, Flush flush) {
  // Below 2^-25 in magnitude the result is 1, and below 87 it is normal. NaN's bits are larger than any number's.
  const ints largest = hn::Max(bits_of(hn::Abs(x.first)), bits_of(hn::Abs(x.second)));
  const auto all_below = [&](float limit) HWY_ATTR { return hn::AllTrue(di, hn::Lt(largest, bits_of(splat(limit)))); };
  if (HWY_LIKELY((std::is_same_v<T, float> && all_below(87))))
    return all_below(0x1p-25F) ? twin{splat(1), splat(1)} : settle<T>(x, exp_estimate(x), true, exp_exceeds);

  // From 104 on it is 0 or infinity, and so it is at -104 and 104.
  if (!any([](floats v) HWY_ATTR { return hn::Lt(hn::Abs(v), splat(104)); }, x)) {
    return each(
        [](floats v)
            HWY_ATTR { return with_generated_nan(hn::IfThenZeroElse(hn::Lt(v, hn::Zero(df)), splat(infinity)), v); },
        x);
  }
  const twin bounded = each([&](floats v) HWY_ATTR { return hn::Min(hn::Max(v, splat(-104)), splat(104)); }, x);
  return each([&](floats a, floats result) HWY_ATTR { return with_generated_nan(flush(result), a); }, x,
              settle<T>(bounded, exp_estimate(bounded), false, exp_exceeds));
}

template <class T>
HWY_INLINE twin ln_of_normal(twin x, twin normal, twin exponent_offset) {
  // normal = 2^k m with m in [0.707, 1.415).
  const auto offset = [](floats v) HWY_ATTR { return hn::Sub(bits_of(v), bits_of(splat(0.70710678F))); };
  const wide m_minus_one = widened(each(
      [&](floats v) HWY_ATTR {
        return hn::Sub(from_bits(hn::Sub(bits_of(v), hn::And(offset(v), splat_int(-0x800000)))), splat(1));
      },
      normal));
  const wide k = widened(each([&](floats v, floats more)
                                  HWY_ATTR { return hn::Add(hn::ConvertTo(df, hn::ShiftRight<23>(offset(v))), more); },
                              normal, exponent_offset));

  // ln m = 2 atanh s with |s| < 0.1716. The polynomial for that over s is off by a relative 2^-44.
  static constexpr auto series = economised<10>([](int n) { return n % 2 == 0 ? 2.0 / (n + 1) : 0; }, 0.1716);
  const wide s = each_part([](doubles v) HWY_ATTR { return hn::Div(v, hn::Add(v, hn::Set(dd, 2))); }, m_minus_one);
  const wide sum = horner<0, 2>(series, each_part([](doubles v) HWY_ATTR { return hn::Mul(v, v); }, s));
  const wide estimate = each_part([](doubles a, doubles b, doubles power)
                                      HWY_ATTR { return hn::MulAdd(a, b, hn::Mul(power, hn::Set(dd, ln2))); },
                                  s, sum, k);
  return settle<T>(x, estimate, true, [](double input, double boundary) { return !exp_exceeds(boundary, input); });
}

// Here `flush` is for a subnormal input.
template <class T, class Flush>
HWY_INLINE twin rounded_ln(twin x, Flush flush) {
  const auto is_ordinary = [](floats v)
                               HWY_ATTR { return hn::And(hn::Gt(v, hn::Zero(df)), hn::Lt(v, splat(infinity))); };
  const auto is_unusual = [](floats v) HWY_ATTR {
    // One more in the exponent field turns an infinity or NaN negative, and only -infinity and beyond wrap, to near 0.
    const hn::RebindToUnsigned<float_tag> du;
    return as_float_mask(
        hn::Lt(hn::BitCast(di, hn::Add(hn::BitCast(du, v), hn::Set(du, 1 << 23))), splat_int(2 << 23)));
  };
  if (std::is_same_v<T, float> && !any(is_unusual, x)) return ln_of_normal<T>(x, x, {splat(-0.0F), splat(-0.0F)});

  x = each(flush, x);
  const twin special = each(
      [](floats v) HWY_ATTR {
        return hn::IfThenElse(hn::Eq(v, hn::Zero(df)), splat(-infinity),
                              hn::IfThenElse(hn::Gt(v, hn::Zero(df)), v, splat_bits(0x7fffffff)));
      },
      x);
  if (!any(is_ordinary, x)) return special;
  // The bits of a subnormal, read as an integer, are 2^149 times its value.
  const twin positive = each([&](floats v) HWY_ATTR { return hn::IfThenElse(is_ordinary(v), v, splat(1)); }, x);
  const twin normal = each(
      [&](floats v) HWY_ATTR { return hn::IfThenElse(is_unusual(v), hn::ConvertTo(df, bits_of(v)), v); }, positive);
  const twin offset = each([&](floats v) HWY_ATTR { return hn::IfThenElseZero(is_unusual(v), splat(-149)); }, positive);
  return each([&](floats v, floats a, floats b) HWY_ATTR { return hn::IfThenElse(is_ordinary(v), a, b); }, x,
              ln_of_normal<T>(positive, normal, offset), special);
}

// As transform, for a function of twins that sets the bits of its NaNs.
template <class T, class Function>
HWY_NOINLINE HWY_FLATTEN void transform_twins(const lane_job job, const Function function) {
  const std::size_t lanes = hn::Lanes(df);
  for (std::size_t at = 0; at < job.count; at += 2 * lanes) {
    const twin result =
        function(twin{lane_format<T>::load(job.sources[0], at), lane_format<T>::load(job.sources[0], at + lanes)});
    lane_format<T>::store(result.first, job.result, at);
    lane_format<T>::store(result.second, job.result, at + lanes);
  }
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
