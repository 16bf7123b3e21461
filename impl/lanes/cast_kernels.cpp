// Cast, built once per instruction set.
//
// A directed result is the nearest one or its neighbour on the far side of the source value. The tests hold every
// mode equal to round_and_pack.
#include <algorithm>
#include <bit>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/lanes/cast_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl/lanes/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

// Chooses between the magnitudes on either side of a value, which lies `rest` above `inner`, with `gap` to `outer`.
HWY_INLINE floats directed(rounding mode, floats sign, floats inner, floats outer, floats rest, floats gap) {
  const float_mask inexact = hn::Gt(rest, hn::Zero(df));
  const float_mask negative = as_float_mask(hn::Lt(bits_of(sign), hn::Zero(di)));
  float_mask away = hn::FirstN(df, 0);
  if (mode == rounding::down) away = hn::And(inexact, negative);
  if (mode == rounding::up) away = hn::AndNot(negative, inexact);
  if (mode == rounding::nearest_away) away = hn::Ge(hn::Add(rest, rest), gap);
  return hn::Or(hn::IfThenElse(away, outer, inner), sign);
}

// Rounds x to a multiple of `gap`, a power of two, where x / gap is below 2^23.
HWY_INLINE floats to_multiple(floats x, floats gap, rounding mode) {
  const floats magnitude = hn::Abs(x);
  const floats shifter = hn::Mul(gap, splat(0x1p23F));
  const floats nearest = hn::Sub(hn::Add(magnitude, shifter), shifter);
  if (mode == rounding::nearest_even) return hn::Or(nearest, sign_of(x));
  const floats inner = hn::Sub(nearest, hn::IfThenElseZero(hn::Gt(nearest, magnitude), gap));
  const floats rest = hn::Sub(magnitude, inner);
  if (mode == rounding::odd) {
    const floats odd = hn::Sub(hn::Or(hn::Add(inner, shifter), splat_bits(1)), shifter);
    return hn::Or(hn::IfThenElse(hn::Gt(rest, hn::Zero(df)), odd, inner), sign_of(x));
  }
  return directed(mode, sign_of(x), inner, hn::Add(inner, gap), rest, gap);
}

// A zero result is +0: the vendor's tables show no -0.
HWY_INLINE floats to_integral(floats x, rounding mode) {
  const floats rounded = hn::Add(to_multiple(x, splat(1), mode), hn::Zero(df));
  return hn::IfThenElse(hn::Lt(hn::Abs(x), splat(0x1p23F)), rounded, x);
}

template <class To>
HWY_INLINE floats narrowed(floats x, rounding mode) {
  if (mode == rounding::nearest_even) return x;  // The store does it.
  const floats magnitude = hn::Abs(x);
  floats rounded = x;
  if constexpr (std::is_same_v<To, half>) {
    // Every finite magnitude from 2^16 on rounds as this one does.
    const floats bounded = hn::Min(magnitude, splat(65535));
    const floats binade = hn::Max(hn::And(bounded, splat(infinity)), splat(0x1p-14F));
    rounded = to_multiple(hn::Or(bounded, sign_of(x)), hn::Mul(binade, splat(0x1p-10F)), mode);
  } else {
    const ints bits = bits_of(hn::Min(magnitude, splat(infinity)));
    const ints inner = hn::And(bits, splat_int(0x7fff0000));
    const floats rest = hn::ConvertTo(df, hn::Sub(bits, inner));
    rounded = directed(mode, sign_of(x), from_bits(inner), from_bits(hn::Add(inner, splat_int(0x10000))), rest,
                       splat(0x10000));
  }
  return hn::IfThenElse(hn::Lt(magnitude, splat(infinity)), rounded, x);
}

// Makes the mode a constant of the loop.
template <class Body>
HWY_INLINE void with_mode(rounding mode, Body body) {
  using enum rounding;
  switch (mode) {
    case nearest_even: return body(std::integral_constant<rounding, nearest_even>{});
    case toward_zero: return body(std::integral_constant<rounding, toward_zero>{});
    default: return body(mode);
  }
}

template <class To, class From>
void between_floats(const instruction& step, const lane_job& job) {
  const bool saturate = step.saturate;
  with_mode(step.mode, [&](auto mode) HWY_ATTR {
    transform<To, From, 1>(job, [=](floats x) HWY_ATTR {
      if constexpr (std::is_same_v<To, From>) {
        x = to_integral(x, mode);
      } else if constexpr (!std::is_same_v<To, float>) {
        x = narrowed<To>(x, mode);
        if (saturate) x = saturated<To>(x);
      }
      return with_generated_nan(x);
    });
  });
}

// Casts with an integer side pass through float lanes in pieces of this many.
constexpr std::size_t piece = 512;

template <class Body>
HWY_INLINE void in_pieces(const instruction& step, const lane_job& job, Body body) {
  alignas(64) float middle[piece];
  for (std::size_t at = 0; at < job.count; at += piece) {
    const std::size_t count = std::min(piece, job.count - at);
    const auto* source = static_cast<const std::byte*>(job.sources[0]) + at * size_of(step.source);
    auto* result = static_cast<std::byte*>(job.result) + at * size_of(step.type);
    body(lane_job{middle, {source}, {~std::size_t{0}}, count}, lane_job{result, {middle}, {~std::size_t{0}}, count});
  }
}

// Saturates, and turns NaN into 0.
template <class To>
void integral_to_integer(const lane_job& job) {
  constexpr auto lowest = static_cast<float>(std::numeric_limits<To>::min());
  constexpr auto highest = static_cast<float>(std::numeric_limits<To>::max());
  if constexpr (sizeof(To) == 8) {
    transform_values<To, float, 1>(job, [](float x) HWY_ATTR {
      return x >= highest ? std::numeric_limits<To>::max() : static_cast<To>(x > lowest ? x : x <= lowest ? lowest : 0);
    });
  } else {
    const hn::Rebind<To, float_tag> d;
    for (std::size_t at = 0; at < job.count; at += hn::Lanes(df)) {
      const floats x = lane_format<float>::load(job.sources[0], at);
      // Highway saturates to int32. Its narrowing to u8 does not, from 2^15 on, so the limits are applied first.
      const ints value =
          hn::ConvertTo(di, hn::IfThenElseZero(hn::Eq(x, x), hn::Min(hn::Max(x, splat(lowest)), splat(highest))));
      if constexpr (sizeof(To) == 4) {
        hn::StoreU(value, d, static_cast<To*>(job.result) + at);
      } else {
        hn::StoreU(hn::DemoteTo(d, value), d, static_cast<To*>(job.result) + at);
      }
    }
  }
}

template <class From>
void from_float(const instruction& step, const lane_job& job) {
  if (step.type == dtype::f32) return between_floats<float, From>(step, job);
  if (step.type == dtype::f16) return between_floats<half, From>(step, job);
  if (step.type == dtype::bf16) return between_floats<bfloat16, From>(step, job);
  in_pieces(step, job, [&](const lane_job& first, const lane_job& second) HWY_ATTR {
    with_mode(step.mode, [&](auto mode) HWY_ATTR {
      transform<float, From, 1>(first, [=](floats x) HWY_ATTR { return to_integral(x, mode); });
    });
    switch (step.type) {
      case dtype::i8: return integral_to_integer<std::int8_t>(second);
      case dtype::u8: return integral_to_integer<std::uint8_t>(second);
      case dtype::i16: return integral_to_integer<std::int16_t>(second);
      case dtype::i32: return integral_to_integer<std::int32_t>(second);
      default: return integral_to_integer<std::int64_t>(second);
    }
  });
}

void int32_to_float(rounding mode, const lane_job job) {
  for (std::size_t at = 0; at < job.count; at += hn::Lanes(df)) {
    const ints x = hn::LoadU(di, static_cast<const std::int32_t*>(job.sources[0]) + at);
    floats result = hn::ConvertTo(df, x);
    if (mode != rounding::nearest_even) {
      // x = high + low, both exact floats, so the excess of the nearest float over |x| is exact.
      const ints low = hn::And(x, splat_int(0xffff));
      const floats sign = sign_of(result);
      const floats excess =
          hn::Xor(hn::Sub(hn::Sub(result, hn::ConvertTo(df, hn::Sub(x, low))), hn::ConvertTo(df, low)), sign);
      const floats nearest = hn::Abs(result);
      const floats inner =
          from_bits(hn::Add(bits_of(nearest), hn::VecFromMask(di, hn::RebindMask(di, hn::Gt(excess, hn::Zero(df))))));
      const floats outer = from_bits(hn::Add(bits_of(inner), splat_int(1)));
      result = directed(mode, sign, inner, outer, hn::Sub(hn::Sub(nearest, inner), excess), hn::Sub(outer, inner));
    }
    lane_format<float>::store(result, job.result, at);
  }
}

template <class To, class From>
void between_integers(const lane_job& job) {
  transform_values<To, From, 1>(job, [](From x) HWY_ATTR {
    using wider = std::common_type_t<To, From>;
    return std::clamp<wider>(x, std::numeric_limits<To>::min(), std::numeric_limits<To>::max());
  });
}

// Integers of up to 16 bits are exact in float.
template <class From>
void from_short_integer(const instruction& step, const lane_job& job) {
  const auto widen = [](From x) HWY_ATTR { return static_cast<float>(x); };
  if (step.type == dtype::f32) return transform_values<float, From, 1>(job, widen);
  in_pieces(step, job, [&](const lane_job& first, const lane_job& second) HWY_ATTR {
    transform_values<float, From, 1>(first, widen);
    between_floats<half, float>(step, second);
  });
}

}  // namespace

void cast_kernel(const instruction& step, const lane_job& job) {
  switch (step.source) {
    case dtype::f16: return from_float<half>(step, job);
    case dtype::bf16: return from_float<bfloat16>(step, job);
    case dtype::f32: return from_float<float>(step, job);
    case dtype::i8: return from_short_integer<std::int8_t>(step, job);
    case dtype::u8: return from_short_integer<std::uint8_t>(step, job);
    case dtype::i16: return from_short_integer<std::int16_t>(step, job);
    case dtype::i32:
      if (step.type == dtype::f32) return int32_to_float(step.mode, job);
      if (step.type == dtype::i16) return between_integers<std::int16_t, std::int32_t>(job);
      return between_integers<std::int64_t, std::int32_t>(job);
    default:
      if (step.type == dtype::i32) return between_integers<std::int32_t, std::int64_t>(job);
      return transform_values<std::uint32_t, std::int64_t, 1>(
          job, [mode = step.mode](std::int64_t x) HWY_ATTR { return convert_integer(binary32, x, mode); });
  }
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {
HWY_EXPORT(cast_kernel);
void run_cast_kernel(const instruction& step, const lane_job& job) { HWY_DYNAMIC_DISPATCH(cast_kernel)(step, job); }
}  // namespace ulpgate
#endif
