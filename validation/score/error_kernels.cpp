#include "validation/score/error_kernels.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "impl/numeric/float16.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "validation/score/error_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> dd;
constexpr hn::Rebind<float, hn::CappedTag<double, 8>> d_narrow;
constexpr hn::CappedTag<float, 8> df;
using doubles = hn::Vec<decltype(dd)>;

const double* half_values() {
  static const std::vector<double> table = [] {
    std::vector<double> values(1 << 16);
    for (std::size_t bits = 0; bits < values.size(); ++bits) values[bits] = decode(dtype::f16, bits).high;
    return values;
  }();
  return table.data();
}

// Dumps are mapped from files, so nothing here assumes alignment.
template <class T, class Convert>
void convert_all(const void* values, std::size_t count, double* HWY_RESTRICT value, Convert convert) {
  for (std::size_t at = 0; at < count; ++at) {
    T item;
    std::memcpy(&item, static_cast<const std::byte*>(values) + at * sizeof item, sizeof item);
    value[at] = convert(item);
  }
}

template <class T>
bool decode_integers(dtype type, const void* values, std::size_t count, double* value, double* radius) {
  bool exact = true;
  convert_all<T>(values, count, value, [&](T item) HWY_ATTR {
    if constexpr (sizeof(T) == 8)
      exact &= static_cast<std::uint64_t>(item) + (std::is_signed_v<T> ? 1ULL << 53 : 0) <=
               1ULL << (std::is_signed_v<T> ? 54 : 53);
    return static_cast<double>(item);
  });
  for (std::size_t at = 0; at < count && !exact; ++at)
    radius[at] = std::abs(decode(type, bits_at(type, values, at)).low);
  return exact || std::all_of(radius, radius + count, [](double r) { return r == 0; });
}

HWY_INLINE doubles load_or_zero(const double* values, std::size_t at) {
  return values != nullptr ? hn::LoadU(dd, values + at) : hn::Zero(dd);
}

}  // namespace

bool decode_kernel(dtype type, const void* values, std::size_t count, double* value, double* radius) {
  if (is_integer(type)) {
    return visit_integer(type, [&](auto tag) {
      return decode_integers<typename decltype(tag)::type>(type, values, count, value, radius);
    });
  }
  if (type == dtype::f16) {
    convert_all<std::uint16_t>(values, count, value,
                               [table = half_values()](std::uint16_t bits) HWY_ATTR { return table[bits]; });
  } else if (type == dtype::bf16) {
    convert_all<std::uint16_t>(values, count, value, [](std::uint16_t bits) HWY_ATTR {
      return std::bit_cast<float>(std::uint32_t{bits} << 16);
    });
  } else if (type == dtype::f32) {
    convert_all<float>(values, count, value, [](float item) HWY_ATTR { return item; });
  } else if (type == dtype::f64) {
    std::memcpy(value, values, count * sizeof(double));
  } else {
    throw std::logic_error("values of this type cannot be decoded");
  }
  return true;
}

double ball_kernel(dtype type, const double* results, reference::ball_array exact, reference::ball_array unit,
                   std::size_t count, float* errors) {
  const doubles zero = hn::Zero(dd);
  const doubles undecided = hn::Set(dd, std::nan(""));
  if (is_integer(type)) {
    for (std::size_t at = 0; at < count; at += hn::Lanes(dd)) {
      const auto right = hn::And(hn::Eq(hn::LoadU(dd, results + at), hn::LoadU(dd, exact.value + at)),
                                 hn::Eq(load_or_zero(exact.radius, at), zero));
      hn::StoreU(hn::DemoteTo(d_narrow, hn::IfThenZeroElse(right, undecided)), d_narrow, errors + at);
    }
    return 0;
  }

  const float_format format = format_of(type);
  const hn::RebindToUnsigned<decltype(dd)> du;
  const doubles infinity = hn::Set(dd, HUGE_VAL);
  const doubles smallest_normal = hn::Set(dd, format.smallest_normal());
  const doubles largest = hn::Set(dd, format.largest());
  const doubles overflow = hn::Set(dd, std::ldexp(2, format.max_exponent));
  const auto twice_bias = hn::Set(du, static_cast<std::uint64_t>(2 * 1023 + format.precision - 1) << 52);
  const auto inverse_unit_of = [&](doubles binade)
                                   HWY_ATTR { return hn::BitCast(dd, hn::Sub(twice_bias, hn::BitCast(du, binade))); };
  const double units_in_binade = 1 << (format.precision - 1);
  const doubles binade_middle = hn::Set(dd, 1.5 * units_in_binade);
  const doubles binade_radius = hn::Set(dd, units_in_binade / 2 - 2 * widest_error_slack);
  doubles widest = zero;
  for (std::size_t at = 0; at < count; at += hn::Lanes(dd)) {
    const doubles y = hn::LoadU(dd, results + at);
    const doubles z = hn::LoadU(dd, exact.value + at);
    const doubles radius = load_or_zero(exact.radius, at);
    const doubles size = hn::Abs(z);

    // Most vectors hold only normal values that are well inside their binades. One comparison with 1e38 shows both that
    // the slack is small and that the error fits a float.
    if (unit.value == exact.value) {
      const doubles inverse_unit = inverse_unit_of(hn::And(size, infinity));
      const doubles error = hn::Mul(hn::Abs(hn::Sub(y, z)), inverse_unit);
      const doubles slack = hn::Mul(radius, inverse_unit);
      const auto inside = hn::Lt(hn::Abs(hn::MulSub(size, inverse_unit, binade_middle)), binade_radius);
      const auto normal = hn::And(hn::Gt(size, smallest_normal), hn::Lt(size, largest));
      if (hn::AllTrue(dd, hn::And(hn::And(inside, normal),
                                  hn::Lt(hn::MulAdd(slack, hn::Set(dd, 1e38 / widest_error_slack), error),
                                         hn::Set(dd, 1e38))))) {
        widest = hn::Max(widest, slack);
        hn::StoreU(hn::DemoteTo(d_narrow, error), d_narrow, errors + at);
        continue;
      }
    }
    const auto is_exact = hn::Eq(radius, zero);

    // The second term keeps a tiny radius from being rounded away.
    const doubles scale = hn::Abs(hn::LoadU(dd, unit.value + at));
    const doubles scale_radius = load_or_zero(unit.radius, at);
    const doubles margin =
        hn::IfThenZeroElse(hn::Eq(scale_radius, zero), hn::MulAdd(scale, hn::Set(dd, 0x1p-52), scale_radius));
    const doubles binade = hn::And(hn::Max(hn::Sub(scale, margin), smallest_normal), infinity);
    const auto one_unit = hn::Lt(hn::Add(scale, margin), hn::Add(binade, binade));
    const doubles inverse_unit = inverse_unit_of(binade);
    const doubles error = hn::Mul(hn::Abs(hn::Sub(y, z)), inverse_unit);
    const doubles slack = hn::MulAdd(radius, inverse_unit, hn::IfThenZeroElse(one_unit, error));

    const auto same_sign = hn::Eq(hn::CopySign(infinity, y), hn::CopySign(infinity, z));
    // A zero needs no judge if its sign is certainly right, or if it is misrounded whatever its sign.
    const auto plain_zero =
        hn::Or(hn::And(same_sign, hn::Or(hn::Gt(size, radius), is_exact)), hn::Gt(error, hn::Set(dd, 0.75)));
    const auto in_range =
        hn::And(hn::Le(hn::Add(size, radius), largest), hn::Lt(hn::Add(error, margin), hn::Set(dd, 1e38)));
    const auto ordinary = hn::And(hn::And(hn::Le(slack, hn::Set(dd, widest_error_slack)), in_range),
                                  hn::Or(hn::Gt(hn::Abs(y), zero), plain_zero));
    const auto both_nan = hn::Not(hn::Or(hn::Eq(y, y), hn::Eq(z, z)));
    const auto both_overflow =
        hn::And(hn::And(hn::Eq(hn::Abs(y), infinity), same_sign), hn::Gt(hn::Sub(size, radius), overflow));

    widest = hn::Max(widest, hn::IfThenElseZero(ordinary, slack));
    const doubles other = hn::IfThenElse(hn::Or(both_nan, both_overflow), hn::Set(dd, no_error), undecided);
    hn::StoreU(hn::DemoteTo(d_narrow, hn::IfThenElse(ordinary, error, other)), d_narrow, errors + at);
  }
  return hn::GetLane(hn::MaxOfLanes(dd, widest));
}

error_summary summary_kernel(const float* errors, std::size_t count) {
  const hn::RebindToSigned<decltype(df)> di;
  // Floats that are not negative order as their bits do, and no_error is negative as an integer too.
  const hn::RebindToUnsigned<decltype(df)> du;
  auto least = hn::Set(du, 0x7f800000);
  auto most = hn::BitCast(di, hn::Set(df, no_error));
  auto sum = hn::Zero(df);
  auto without = hn::Zero(di);
  const auto add = [&](std::size_t at) HWY_ATTR {
    const auto error = hn::BitCast(di, hn::LoadU(df, errors + at));
    least = hn::Min(least, hn::BitCast(du, error));
    most = hn::Max(most, error);
    without = hn::Sub(without, hn::BroadcastSignBit(error));
    return hn::Mul(hn::BitCast(df, hn::Max(error, hn::Zero(di))), hn::Set(df, 0x1p-14F));  // The sum cannot overflow.
  };
  for (std::size_t at = 0; at < count; at += 2 * hn::Lanes(df))
    sum = hn::Add(sum, hn::Add(add(at), add(at + hn::Lanes(df))));
  return {std::bit_cast<float>(hn::GetLane(hn::MinOfLanes(du, least))),
          std::bit_cast<float>(hn::GetLane(hn::MaxOfLanes(di, most))),
          static_cast<double>(hn::GetLane(hn::SumOfLanes(df, sum))) * 0x1p14,
          count - static_cast<std::size_t>(hn::GetLane(hn::SumOfLanes(di, without)))};
}

std::size_t find_kernel(const float* errors, std::size_t from, std::size_t count, float low, float high) {
  const auto all_outside = [&](std::size_t at) HWY_ATTR {
    const auto error = hn::LoadU(df, errors + at);
    const auto above = hn::And(hn::Gt(error, hn::Set(df, high)), hn::Lt(error, hn::Set(df, HUGE_VALF)));
    return hn::AllTrue(df, hn::Or(hn::Lt(error, hn::Set(df, low)), above));
  };
  while (from + hn::Lanes(df) <= count && all_outside(from)) from += hn::Lanes(df);
  while (from < count && (errors[from] < low || (errors[from] > high && errors[from] < HUGE_VALF))) ++from;
  return from;
}

std::size_t count_kernel(const float* errors, std::size_t count, float edge) {
  const hn::RebindToSigned<decltype(df)> di;
  const auto above = [&](std::size_t at) HWY_ATTR {
    return hn::VecFromMask(di, hn::RebindMask(di, hn::Gt(hn::LoadU(df, errors + at), hn::Set(df, edge))));
  };
  const std::size_t lanes = hn::Lanes(df);
  auto total = hn::Zero(di);
  for (std::size_t at = 0; at < count; at += 4 * lanes) {
    total = hn::Sub(
        total, hn::Add(hn::Add(above(at), above(at + lanes)), hn::Add(above(at + 2 * lanes), above(at + 3 * lanes))));
  }
  return hn::GetLane(hn::SumOfLanes(di, total));
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(decode_kernel);
HWY_EXPORT(ball_kernel);
HWY_EXPORT(find_kernel);
HWY_EXPORT(summary_kernel);
HWY_EXPORT(count_kernel);

reference::ball_array decode_array(dtype type, const void* values, std::size_t count, double* value, double* radius) {
  return {value, HWY_DYNAMIC_DISPATCH(decode_kernel)(type, values, count, value, radius) ? nullptr : radius};
}

double errors_from_balls(dtype type, const double* results, reference::ball_array exact, reference::ball_array unit,
                         std::size_t count, float* errors) {
  return HWY_DYNAMIC_DISPATCH(ball_kernel)(type, results, exact, unit, count, errors);
}

error_summary summarise_errors(const float* errors, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(summary_kernel)(errors, count);
}

std::size_t find_error_between(const float* errors, std::size_t from, std::size_t count, float low, float high) {
  return HWY_DYNAMIC_DISPATCH(find_kernel)(errors, from, count, low, high);
}

std::size_t count_errors_above(const float* errors, std::size_t count, float edge) {
  return HWY_DYNAMIC_DISPATCH(count_kernel)(errors, count, edge);
}

}  // namespace ulpgate
#endif
