#include "validation/score/shortcuts/run_kernels.h"

#include <bit>
#include <cmath>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "validation/score/shortcuts/run_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef ULPGATE_SCORE_ENCODED_CUBIC
#define ULPGATE_SCORE_ENCODED_CUBIC
namespace ulpgate {

// At j lanes from the middle of the run, an exact result would be encoded as base + slope j + the cubic `rest` of j.
struct encoded_cubic {
  std::uint32_t base;
  float slope;
  float rest[4];
};

}  // namespace ulpgate
#endif

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> dd;
constexpr hn::Rebind<float, hn::CappedTag<double, 8>> d_narrow;
constexpr hn::CappedTag<float, 8> df;
constexpr hn::CappedTag<std::int32_t, 8> di;
using doubles = hn::Vec<decltype(dd)>;
using floats = hn::Vec<decltype(df)>;

template <class Word>
std::size_t rising_length(const void* results, std::size_t count, std::size_t lag, Word rise) {
  const hn::ScalableTag<Word> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto* words = static_cast<const Word*>(results);
  const auto excess = [&](std::size_t at) HWY_ATTR {
    return hn::Xor(hn::Add(hn::LoadU(d, words + at - lag), hn::Set(d, rise)), hn::LoadU(d, words + at));
  };
  const auto group_rises = [&](std::size_t at) HWY_ATTR {
    const auto any =
        hn::Or(hn::Or(excess(at), excess(at + lanes)), hn::Or(excess(at + 2 * lanes), excess(at + 3 * lanes)));
    return hn::AllTrue(d, hn::Eq(any, hn::Zero(d)));
  };
  std::size_t at = lag;
  while (at + 4 * lanes <= count && group_rises(at)) at += 4 * lanes;
  if (at + 4 * lanes > count && count >= lag + 4 * lanes && group_rises(count - 4 * lanes)) return count;
  while (at < count && words[at] == static_cast<Word>(words[at - lag] + rise)) ++at;
  return at;
}

template <class Load>
void cubic_errors(Load load, const reference::taylor_model& exact, double unit, std::size_t count,
                  float* HWY_RESTRICT errors) {
  const std::size_t lanes = hn::Lanes(dd);
  const double step = 2 / static_cast<double>(count);
  const doubles stride = hn::Set(dd, step * static_cast<double>(lanes));
  const doubles twice = hn::Add(stride, stride);
  // Scaling by a power of two is exact.
  const doubles inverse = hn::Set(dd, 1 / unit);
  const doubles k[] = {hn::Set(dd, exact.c[0] / unit), hn::Set(dd, exact.c[1] / unit), hn::Set(dd, exact.c[2] / unit),
                       hn::Set(dd, exact.c[3] / unit)};
  const auto store = [&](std::size_t at, doubles t) HWY_ATTR {
    const doubles z = hn::MulAdd(hn::MulAdd(hn::MulAdd(k[3], t, k[2]), t, k[1]), t, k[0]);
    const doubles error = hn::NegMulAdd(load(at), inverse, z);
#if HWY_TARGET == HWY_SCALAR
    errors[at] = std::abs(static_cast<float>(hn::GetLane(error)));  // Highway's would stop at the largest float.
#else
    hn::StoreU(hn::Abs(hn::DemoteTo(d_narrow, error)), d_narrow, errors + at);
#endif
  };
  // Four vectors at a time, so that no chain of additions limits the loop.
  doubles t = hn::MulAdd(hn::Iota(dd, 0), hn::Set(dd, step), hn::Set(dd, -1));
  for (std::size_t at = 0; at < count; at += 4 * lanes, t = hn::Add(t, hn::Add(twice, twice))) {
    store(at, t);
    store(at + lanes, hn::Add(t, stride));
    store(at + 2 * lanes, hn::Add(t, twice));
    store(at + 3 * lanes, hn::Add(t, hn::Add(twice, stride)));
  }
}

template <class Load>
error_summary encoding_errors(Load load, const encoded_cubic exact, std::size_t count, float* HWY_RESTRICT errors) {
  const std::size_t lanes = hn::Lanes(df);
  const auto base = hn::Set(di, static_cast<std::int32_t>(exact.base));
  const floats slope = hn::Set(df, exact.slope);
  const floats k[] = {hn::Set(df, exact.rest[0]), hn::Set(df, exact.rest[1]), hn::Set(df, exact.rest[2]),
                      hn::Set(df, exact.rest[3])};
  const auto store = [&](std::size_t at, floats j) HWY_ATTR {
    const floats above_line = hn::NegMulAdd(slope, j, hn::ConvertTo(df, hn::Sub(load(at), base)));
    const floats error =
        hn::Abs(hn::NegMulAdd(hn::MulAdd(hn::MulAdd(k[3], j, k[2]), j, k[1]), j, hn::Sub(above_line, k[0])));
    hn::StoreU(error, df, errors + at);
    return error;
  };
  const floats stride = hn::Set(df, static_cast<float>(lanes));
  floats j = hn::Iota(df, -0.5F * static_cast<float>(count));
  floats least = hn::Set(df, HUGE_VALF);
  floats most = hn::Zero(df);
  floats sum = hn::Zero(df);
  for (std::size_t at = 0; at < count; at += 2 * lanes, j = hn::Add(j, hn::Add(stride, stride))) {
    const floats first = store(at, j);
    const floats second = store(at + lanes, hn::Add(j, stride));
    least = hn::Min(least, hn::Min(first, second));
    most = hn::Max(most, hn::Max(first, second));
    sum = hn::Add(sum, hn::Add(first, second));
  }
  return {hn::GetLane(hn::MinOfLanes(df, least)), hn::GetLane(hn::MaxOfLanes(df, most)),
          hn::GetLane(hn::SumOfLanes(df, sum)), count};
}

}  // namespace

std::size_t rising_kernel(std::size_t size, const void* results, std::size_t count, std::size_t lag,
                          std::uint64_t rise) {
  if (size == 4) return rising_length(results, count, lag, static_cast<std::uint32_t>(rise));
  if (size == 2) return rising_length(results, count, lag, static_cast<std::uint16_t>(rise));
  if (size == 8) return rising_length(results, count, lag, rise);
  return rising_length(results, count, lag, static_cast<std::uint8_t>(rise));
}

void cubic_kernel(dtype type, const void* results, const reference::taylor_model& exact, double unit, std::size_t count,
                  float* errors) {
  if (type == dtype::f32) {
    const auto* values = static_cast<const float*>(results);
    return cubic_errors([=](std::size_t at) HWY_ATTR { return hn::PromoteTo(dd, hn::LoadU(d_narrow, values + at)); },
                        exact, unit, count, errors);
  }
  thread_local std::vector<double> decoded;
  decoded.resize(count);
  const double* values = decode_array(type, results, count, decoded.data(), nullptr).value;
  cubic_errors([=](std::size_t at) HWY_ATTR { return hn::LoadU(dd, values + at); }, exact, unit, count, errors);
}

error_summary encoding_kernel(std::size_t size, const void* results, const encoded_cubic& exact, std::size_t count,
                              float* errors) {
  if (size == 4) {
    const auto* words = static_cast<const std::int32_t*>(results);
    return encoding_errors([=](std::size_t at) HWY_ATTR { return hn::LoadU(di, words + at); }, exact, count, errors);
  }
  const hn::Rebind<std::uint16_t, std::remove_const_t<decltype(di)>> d16;
  const auto* words = static_cast<const std::uint16_t*>(results);
  return encoding_errors([=](std::size_t at) HWY_ATTR { return hn::PromoteTo(di, hn::LoadU(d16, words + at)); }, exact,
                         count, errors);
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(rising_kernel);
HWY_EXPORT(cubic_kernel);
HWY_EXPORT(encoding_kernel);

std::size_t evenly_rising_length(dtype type, const void* results, std::size_t count, std::size_t lag,
                                 std::uint64_t rise) {
  return HWY_DYNAMIC_DISPATCH(rising_kernel)(size_of(type), results, count, lag, rise);
}

void errors_from_cubic(dtype type, const void* results, const reference::taylor_model& exact, double unit,
                       std::size_t count, float* errors) {
  HWY_DYNAMIC_DISPATCH(cubic_kernel)(type, results, exact, unit, count, errors);
}

std::optional<encoded_errors> errors_from_encodings(dtype type, const void* results,
                                                    const reference::taylor_model& exact, double unit,
                                                    std::size_t count, float* errors) {
  const float_format format = format_of(type);
  const auto per_binade = static_cast<double>(1 << (format.precision - 1));
  const double to_units = std::copysign(1 / unit, exact.c[0]);
  const double middle = exact.c[0] * to_units;
  const double per_lane = 2 / static_cast<double>(count);
  const double slope = exact.c[1] * to_units * per_lane;

  // Veltkamp's split leaves 12 bits, and j has at most 11, so their product is exact, fused or not.
  const double short_slope = slope * (0x1p41 + 1) - (slope * (0x1p41 + 1) - slope);
  const auto whole = static_cast<std::int32_t>(middle);
  const double rest[] = {middle - whole, slope - short_slope, exact.c[2] * to_units * per_lane * per_lane,
                         exact.c[3] * to_units * per_lane * per_lane * per_lane};
  // No term of the rest meets more than 7 roundings, and the line meets 2, each within 2^-24 of this size plus the
  // error. float_error_slack covers the share of the error.
  const double size = 1 + std::abs(rest[1]) / per_lane + (std::abs(exact.c[2]) + std::abs(exact.c[3])) / unit;
  const double slack = size * 9 * 0x1p-24;
  if (slack > widest_error_slack / 2) return {};

  const int binades_above_lowest = std::ilogb(unit * per_binade / format.smallest_normal());
  const encoded_cubic encoded{static_cast<std::uint32_t>((exact.c[0] < 0 ? top_bit(type) : 0) + whole) +
                                  (static_cast<std::uint32_t>(binades_above_lowest) << (format.precision - 1)),
                              static_cast<float>(short_slope),
                              {static_cast<float>(rest[0]), static_cast<float>(rest[1]), static_cast<float>(rest[2]),
                               static_cast<float>(rest[3])}};
  const error_summary summary = HWY_DYNAMIC_DISPATCH(encoding_kernel)(size_of(type), results, encoded, count, errors);
  const double margin = exact.variation() / unit + summary.most * (1 + float_error_slack) + 0x1p-10;
  const double bottom = binades_above_lowest == 0 ? 0 : per_binade;
  if (middle - margin <= bottom - 1 || middle + margin >= 2 * per_binade) return {};
  return encoded_errors{summary, slack};
}

}  // namespace ulpgate
#endif
