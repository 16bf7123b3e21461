// Cast, built once per instruction set.
//
// The tests hold every mode equal to round_and_pack.
#include <algorithm>
#include <bit>
#include <limits>
#include <stdexcept>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/lanes/cast_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl/lanes/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

// Makes the mode a constant of the loop.
template <class Body>
HWY_INLINE void with_mode(rounding mode, Body body) {
  using enum rounding;
  switch (mode) {
    case nearest_even: return body(std::integral_constant<rounding, nearest_even>{});
    case nearest_away: return body(std::integral_constant<rounding, nearest_away>{});
    case toward_zero: return body(std::integral_constant<rounding, toward_zero>{});
    case down: return body(std::integral_constant<rounding, down>{});
    case up: return body(std::integral_constant<rounding, up>{});
    case odd: return body(std::integral_constant<rounding, odd>{});
  }
}

// A whole number, with the sign of x.
HWY_INLINE floats to_whole(floats x, rounding mode) {
#if HWY_TARGET == HWY_SCALAR
  // Highway's versions for one lane go through integers, and some lose a sign or misplace a tie.
  const auto inward = [](floats v) { return splat(__builtin_truncf(hn::GetLane(v))); };
  if (mode == rounding::nearest_even) return splat(__builtin_nearbyintf(hn::GetLane(x)));
  if (mode == rounding::down) return splat(__builtin_floorf(hn::GetLane(x)));
  if (mode == rounding::up) return splat(__builtin_ceilf(hn::GetLane(x)));
#else
  const auto inward = [](floats v) HWY_ATTR { return hn::Trunc(v); };
  if (mode == rounding::nearest_even) return hn::Round(x);
  if (mode == rounding::down) return hn::Floor(x);
  if (mode == rounding::up) return hn::Ceil(x);
#endif
  // With the float below 1/2, the sum reaches the next whole number from a tie on, and no sooner.
  if (mode == rounding::nearest_away) return inward(hn::Add(x, hn::Or(splat(0x1.fffffep-2F), sign_of(x))));
  if (mode == rounding::toward_zero) return inward(x);
  const floats even = hn::Mul(inward(hn::Mul(x, splat(0.5F))), splat(2));
  return hn::IfThenElse(hn::Eq(even, x), x, hn::Add(even, hn::Or(splat(1), sign_of(x))));
}

// For a finite x, a value that the store turns into the result. It rounds a half to nearest, and cuts a bf16.
template <class To>
HWY_INLINE floats narrowed(floats x, rounding mode) {
  if constexpr (std::is_same_v<To, half>) {
    if (mode == rounding::nearest_even) return x;
    // Every finite magnitude from 2^16 on rounds as 65535 does.
    const floats bounded = hn::Min(hn::Max(x, splat(-65535)), splat(65535));
    const ints binade = hn::Max(hn::And(bits_of(bounded), bits_of(splat(infinity))), bits_of(splat(0x1p-14F)));
    const ints gap = hn::Sub(binade, splat_int(10 << 23));
    const ints inverse_gap = hn::Sub(splat_int(2 * 127 << 23), gap);
    return hn::Mul(to_whole(hn::Mul(bounded, from_bits(inverse_gap)), mode), from_bits(gap));
  } else {
    if (mode == rounding::nearest_even) return lane_format<bfloat16>::carried_to_nearest(x);
    const ints if_negative = hn::And(hn::BroadcastSignBit(bits_of(x)), splat_int(0xffff));
    const ints carry = mode == rounding::down           ? if_negative
                       : mode == rounding::up           ? hn::Xor(if_negative, splat_int(0xffff))
                       : mode == rounding::nearest_away ? splat_int(0x8000)
                                                        : hn::Zero(di);
    return from_bits(hn::Add(bits_of(x), carry));
  }
}

template <class To, class From>
void between_floats(const instruction& step, const lane_job& job) {
  if constexpr (std::is_same_v<To, float> && !std::is_same_v<From, float>) {
    transform<To, From, 1>(job, [](floats x) HWY_ATTR { return with_generated_nan(x); });
  } else {
    using stored = std::conditional_t<std::is_same_v<To, bfloat16>, upper_half, To>;
    with_mode(step.mode, [&](auto mode) HWY_ATTR {
      if constexpr (std::is_same_v<To, From>) {
        // A zero result is +0: the vendor's tables show no -0.
        transform<To, From, 1>(
            job, [=](floats x) HWY_ATTR { return with_generated_nan(hn::Add(to_whole(x, mode), hn::Zero(df))); });
      } else if (step.saturate) {
        transform<stored, From, 1>(job, [=](floats x) HWY_ATTR { return narrowed<To>(saturated<To>(x), mode); });
      } else {
        transform<stored, From, 1>(job, [=](floats x) HWY_ATTR {
          const floats result = narrowed<To>(x, mode);
          const bool loses_infinity = std::is_same_v<To, half> && mode != rounding::nearest_even;
          return with_generated_nan(
              loses_infinity ? hn::IfThenElse(hn::Eq(hn::Abs(x), splat(infinity)), x, result) : result, x);
        });
      }
    });
  }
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

// These two take whole numbers or infinities, and saturate.
template <class To>
void whole_to_integer(const lane_job job) {
  constexpr auto lowest = static_cast<float>(std::numeric_limits<To>::min());
  constexpr auto highest = static_cast<float>(std::numeric_limits<To>::max());
  const hn::Rebind<To, float_tag> d;
  for (std::size_t at = 0; at < job.count; at += hn::Lanes(df)) {
    const floats x = lane_format<float>::load(job.sources[0], at);
    if constexpr (sizeof(To) == 4) {
      hn::StoreU(hn::ConvertTo(di, x), d, static_cast<To*>(job.result) + at);
    } else {
      // Highway saturates to int32. Its narrowing to u8 does not, from 2^15 on, so the limits are applied first.
      const ints value = hn::ConvertTo(di, hn::Min(hn::Max(x, splat(lowest)), splat(highest)));
      hn::StoreU(hn::DemoteTo(d, value), d, static_cast<To*>(job.result) + at);
    }
  }
}

// AVX2 has no such conversion. Adding a shifter leaves a small whole number in the low bits, so it is done by halves.
void whole_to_int64(const lane_job job) {
  const hn::CappedTag<double, lane_group / 2> wide;
  const hn::Rebind<float, std::remove_const_t<decltype(wide)>> narrow;
  const hn::RebindToUnsigned<decltype(wide)> words;
  const auto shifter = hn::Set(wide, 0x1.8p52);
  const auto limit = hn::Set(wide, 0x1p63);
  for (std::size_t at = 0; at < job.count; at += hn::Lanes(wide)) {
    const auto given = hn::PromoteTo(wide, hn::LoadU(narrow, static_cast<const float*>(job.sources[0]) + at));
    const auto x = hn::Min(hn::Max(given, hn::Neg(limit)), limit);
    const auto high = hn::MulAdd(x, hn::Set(wide, 0x1p-32), shifter);
    const auto low = hn::Add(hn::MulAdd(hn::Sub(shifter, high), hn::Set(wide, 0x1p32), x), shifter);
    const auto sum = hn::Add(hn::ShiftLeft<32>(hn::BitCast(words, high)),
                             hn::Sub(hn::BitCast(words, low), hn::BitCast(words, shifter)));
    const auto minus_one_at_limit = hn::BitCast(words, hn::VecFromMask(wide, hn::Eq(x, limit)));
    hn::StoreU(hn::Add(sum, minus_one_at_limit), words, static_cast<std::uint64_t*>(job.result) + at);
  }
}

template <class From>
void from_float(const instruction& step, const lane_job& job) {
  if (step.type == dtype::f32) return between_floats<float, From>(step, job);
  if (step.type == dtype::f16) return between_floats<half, From>(step, job);
  if (step.type == dtype::bf16) return between_floats<bfloat16, From>(step, job);
  in_pieces(step, job, [&](const lane_job& first, const lane_job& second) HWY_ATTR {
    with_mode(step.mode, [&](auto mode) HWY_ATTR {
      transform<float, From, 1>(first,
                                [=](floats x) HWY_ATTR { return hn::IfThenElseZero(hn::Eq(x, x), to_whole(x, mode)); });
    });
    switch (step.type) {
      case dtype::i8: return whole_to_integer<std::int8_t>(second);
      case dtype::u8: return whole_to_integer<std::uint8_t>(second);
      case dtype::i16: return whole_to_integer<std::int16_t>(second);
      case dtype::i32: return whole_to_integer<std::int32_t>(second);
      case dtype::i64: return whole_to_int64(second);
      default: throw std::logic_error("no such cast from a float");
    }
  });
}

// A directed result is the nearest one, or its neighbour on the far side of the integer.
HWY_INLINE floats int32_to_float(ints x, rounding mode) {
  const floats nearest = hn::ConvertTo(df, x);
  if (mode == rounding::nearest_even) return nearest;
  // x = high + low, both exact floats, so the excess of the nearest float's magnitude over |x| is exact.
  const ints low = hn::And(x, splat_int(0xffff));
  const floats excess =
      hn::Xor(hn::Sub(hn::Sub(nearest, hn::ConvertTo(df, hn::Sub(x, low))), hn::ConvertTo(df, low)), sign_of(nearest));
  const auto minus_one_if = [](float_mask test) HWY_ATTR { return bits_of(hn::VecFromMask(df, test)); };
  const ints inner = hn::Add(bits_of(nearest), minus_one_if(hn::Gt(excess, hn::Zero(df))));
  const ints outer = hn::Sub(bits_of(nearest), minus_one_if(hn::Lt(excess, hn::Zero(df))));
  const float_mask negative = hn::Lt(nearest, hn::Zero(df));
  if (mode == rounding::down) return hn::IfThenElse(negative, from_bits(outer), from_bits(inner));
  if (mode == rounding::up) return hn::IfThenElse(negative, from_bits(inner), from_bits(outer));
  if (mode == rounding::toward_zero) return from_bits(inner);
  const floats gap = hn::Abs(hn::Sub(from_bits(outer), from_bits(inner)));
  return hn::IfThenElse(hn::Eq(hn::Mul(excess, splat(-2)), gap), from_bits(outer), nearest);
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
      if (step.type == dtype::f32) {
        return with_mode(step.mode, [&](auto mode) HWY_ATTR {
          transform<float, float, 1>(job, [=](floats x) HWY_ATTR { return int32_to_float(bits_of(x), mode); });
        });
      }
      if (step.type == dtype::i16) return between_integers<std::int16_t, std::int32_t>(job);
      return between_integers<std::int64_t, std::int32_t>(job);
    case dtype::i64:
      if (step.type == dtype::i32) return between_integers<std::int32_t, std::int64_t>(job);
      return transform_values<std::uint32_t, std::int64_t, 1>(
          job, [mode = step.mode](std::int64_t x) HWY_ATTR { return convert_integer(binary32, x, mode); });
    default: throw std::logic_error("no cast from this type");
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
