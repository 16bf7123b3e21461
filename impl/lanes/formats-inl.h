// f16, bf16 and f32 values in float lanes: loading, rounding and storing.
// Highway includes a per-target header once for each instruction set; this guard is its idiom.
#if defined(ULPGATE_LANES_FORMATS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ULPGATE_LANES_FORMATS_INL
#undef ULPGATE_LANES_FORMATS_INL
#else
#define ULPGATE_LANES_FORMATS_INL
#endif

#include <hwy/highway.h>

#include "impl/lanes/kernel.h"
#include "impl/numeric/float16.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using float_tag = hn::CappedTag<float, lane_group / 2>;
using floats = hn::Vec<float_tag>;
using float_mask = hn::Mask<float_tag>;
constexpr float_tag df;
constexpr hn::Rebind<std::int32_t, float_tag> di;
constexpr hn::Rebind<std::uint16_t, float_tag> d16;
using ints = hn::Vec<decltype(di)>;
using shorts = hn::Vec<decltype(d16)>;

constexpr float infinity = __builtin_inff();

HWY_INLINE floats splat(float value) { return hn::Set(df, value); }
HWY_INLINE ints splat_int(std::int32_t value) { return hn::Set(di, value); }
HWY_INLINE ints bits_of(floats x) { return hn::BitCast(di, x); }
HWY_INLINE floats from_bits(ints bits) { return hn::BitCast(df, bits); }
HWY_INLINE floats splat_bits(std::int32_t bits) { return from_bits(splat_int(bits)); }
HWY_INLINE floats sign_of(floats x) { return hn::And(x, hn::SignBit(df)); }
HWY_INLINE float_mask as_float_mask(hn::Mask<decltype(di)> mask) { return hn::RebindMask(df, mask); }
HWY_INLINE float_mask is_nan(floats x) { return hn::Not(hn::Eq(x, x)); }

// Highway's own half conversions are wrong for infinities, NaNs or rounding on x86 targets without F16C.
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON
constexpr hn::Rebind<hwy::float16_t, float_tag> dh;
HWY_INLINE floats widen_half(shorts bits) { return hn::PromoteTo(df, hn::BitCast(dh, bits)); }
HWY_INLINE shorts narrow_half(floats x) { return hn::BitCast(d16, hn::DemoteTo(dh, x)); }
#else
HWY_INLINE floats widen_half(shorts bits) {
  const ints wide = hn::PromoteTo(di, bits);
  const ints magnitude = hn::And(wide, splat_int(0x7fff));
  const floats moved = from_bits(hn::ShiftLeft<13>(magnitude));
  const floats value = hn::IfThenElse(as_float_mask(hn::Lt(magnitude, splat_int(0x7c00))),
                                      hn::Mul(moved, splat(0x1p112F)), hn::Or(moved, splat(infinity)));
  return hn::Or(value, sign_of(from_bits(hn::ShiftLeft<16>(wide))));
}

HWY_INLINE shorts narrow_half(floats x) {
  // Adding 2^13 times the binade makes the host round at half's last place; the sum's low bits are the significand.
  const floats magnitude = hn::Min(hn::Abs(x), splat(0x1p16F));
  const floats binade = hn::Max(hn::And(magnitude, splat(infinity)), splat(0x1p-14F));
  const floats shifter = hn::Mul(binade, splat(0x1p13F));
  const ints significand = hn::Sub(bits_of(hn::Add(magnitude, shifter)), bits_of(shifter));
  const ints field = hn::ShiftRight<13>(hn::Sub(bits_of(binade), bits_of(splat(0x1p-14F))));
  const ints sign = hn::And(hn::ShiftRight<16>(bits_of(x)), splat_int(0x8000));
  const ints nan = hn::Or(hn::And(hn::ShiftRight<13>(bits_of(x)), splat_int(0x3ff)), splat_int(0x7e00));
  return hn::DemoteTo(d16,
                      hn::Or(hn::IfThenElse(hn::RebindMask(di, is_nan(x)), nan, hn::Add(field, significand)), sign));
}
#endif

// `round` is to nearest even and keeps NaNs; `store` rounds too, and keeps the quiet NaNs that fit.
template <class T>
struct lane_format;

template <>
struct lane_format<float> {
  static constexpr binary_format format = binary32;
  static constexpr float smallest_normal = 0x1p-126F;
  static constexpr float largest = 0x1.fffffep127F;
  static HWY_INLINE floats load(const void* data, std::size_t at) {
    return hn::LoadU(df, static_cast<const float*>(data) + at);
  }
  static HWY_INLINE floats round(floats x) { return x; }
  static HWY_INLINE void store(floats x, void* data, std::size_t at) {
    hn::StoreU(x, df, static_cast<float*>(data) + at);
  }
};

template <>
struct lane_format<half> {
  static constexpr binary_format format = binary16;
  static constexpr float smallest_normal = 0x1p-14F;
  static constexpr float largest = 65504;
  static HWY_INLINE floats load(const void* data, std::size_t at) {
    return widen_half(hn::LoadU(d16, static_cast<const std::uint16_t*>(data) + at));
  }
  static HWY_INLINE floats round(floats x) { return widen_half(narrow_half(x)); }
  static HWY_INLINE void store(floats x, void* data, std::size_t at) {
    hn::StoreU(narrow_half(x), d16, static_cast<std::uint16_t*>(data) + at);
  }
};

// A bf16 result that is rounded already, and need only be cut.
struct upper_half;

template <>
struct lane_format<upper_half> {
  static HWY_INLINE void store(floats x, void* data, std::size_t at) {
    const hn::Rebind<std::int16_t, float_tag> ds;
    hn::StoreU(hn::DemoteTo(ds, hn::ShiftRight<16>(bits_of(x))), ds, static_cast<std::int16_t*>(data) + at);
  }
};

template <>
struct lane_format<bfloat16> {
  static constexpr binary_format format = brain16;
  static constexpr float smallest_normal = 0x1p-126F;
  static constexpr float largest = 0x1.fep127F;
  static HWY_INLINE floats load(const void* data, std::size_t at) {
    return from_bits(
        hn::ShiftLeft<16>(hn::PromoteTo(di, hn::LoadU(d16, static_cast<const std::uint16_t*>(data) + at))));
  }
  // The upper half of the result is x rounded, unless x is NaN.
  static HWY_INLINE floats carried_to_nearest(floats x) {
    const hn::RebindToUnsigned<float_tag> du;
    const auto bits = hn::BitCast(du, x);
    const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(du, 1));
    return hn::BitCast(df, hn::Add(bits, hn::Add(odd, hn::Set(du, 0x7fff))));
  }
  static HWY_INLINE floats round(floats x) {
    return hn::IfThenElse(hn::Eq(x, x), hn::And(carried_to_nearest(x), splat_bits(-0x10000)), x);
  }
  static HWY_INLINE void store(floats x, void* data, std::size_t at) {
    lane_format<upper_half>::store(round(x), data, at);
  }
};

// NaN bits are the model's own: the host's would differ between x86 and Arm.
HWY_INLINE floats with_generated_nan(floats x, floats cause) {
  return hn::IfThenElse(hn::Eq(cause, cause), x, splat_bits(0x7fffffff));
}
HWY_INLINE floats with_generated_nan(floats x) { return with_generated_nan(x, x); }

// Infinities become the largest finite value and NaN becomes +0.
template <class T>
HWY_INLINE floats saturated(floats x) {
  const floats largest = splat(lane_format<T>::largest);
  return hn::IfThenElseZero(hn::Eq(x, x), hn::Min(hn::Max(x, hn::Neg(largest)), largest));
}

// Stores function(sources...) for each vector of a job.
template <class To, class From, int Arity, class Function>
HWY_NOINLINE void transform(const lane_job& given, const Function function) {
  const lane_job job = given;  // The stores cannot alias a copy, and one made here stays in registers.
  for (std::size_t at = 0; at < job.count; at += hn::Lanes(df)) {
    const auto source = [&](int position) HWY_ATTR {
      return lane_format<From>::load(job.sources[position], at & job.index_masks[position]);
    };
    if constexpr (Arity == 1) {
      lane_format<To>::store(function(source(0)), job.result, at);
    } else if constexpr (Arity == 2) {
      lane_format<To>::store(function(source(0), source(1)), job.result, at);
    } else {
      lane_format<To>::store(function(source(0), source(1), source(2)), job.result, at);
    }
  }
}

// The same for plain C++ on single values. Staging a group lets the compiler vectorise in-place calls too.
template <class To, class From, int Arity, class Function>
HWY_NOINLINE void transform_values(const lane_job job, const Function function) {
  for (std::size_t at = 0; at < job.count; at += lane_group) {
    const From* a = static_cast<const From*>(job.sources[0]) + (at & job.index_masks[0]);
    To out[lane_group];
    if constexpr (Arity == 1) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8_t is a number here.
      for (std::size_t lane = 0; lane < lane_group; ++lane) out[lane] = static_cast<To>(function(a[lane]));
    } else {
      const From* b = static_cast<const From*>(job.sources[1]) + (at & job.index_masks[1]);
      for (std::size_t lane = 0; lane < lane_group; ++lane) out[lane] = static_cast<To>(function(a[lane], b[lane]));
    }
    To* result = static_cast<To*>(job.result) + at;
    for (std::size_t lane = 0; lane < lane_group; ++lane) result[lane] = out[lane];
  }
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
