// Cast, and the scale of its conversion from int32 to half.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

using ulpgate::RoundMode;

template <typename T, typename U>
void run_cast(const ulpgate::call_site& site, const ulpgate::lane_choice& lanes, const LocalTensor<T>& dst,
              const LocalTensor<U>& src, RoundMode mode, const UnaryRepeatParams& strides) {
  constexpr bool exists =
      !ulpgate::cast_modes(ulpgate::target, ulpgate::element_type<U>, ulpgate::element_type<T>).empty();
  ULPGATE_REQUIRE_THAT(exists, U, "Cast from ", " to this type");
  ULPGATE_REQUIRE_THAT(exists, T, "Cast from this type to ", "");
  ulpgate::call_kind kind = ulpgate::kind_for<T, U>(ulpgate::api::Cast);
  kind.mode = mode;
  ulpgate::run_unary({"Cast", site}, kind, lanes, dst.view(), src.view(), strides);
}

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& roundMode, const std::int32_t& count,
          ULPGATE_SITE) {
  run_cast(site, ulpgate::by_count(count), dst, src, roundMode, {});
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& roundMode, const Mask& mask,
          const std::uint8_t repeatTime, const UnaryRepeatParams& repeatParams, ULPGATE_SITE) {
  run_cast(site, ulpgate::by_mask<isSetMask>(mask, repeatTime), dst, src, roundMode, repeatParams);
}

ULPGATE_ADDRESSABLE_MIXED(Cast)

inline void SetDeqScale(half scale, ULPGATE_SITE) {
  ulpgate::registers_of({"SetDeqScale", site}).dequantize_scale = scale.bits();
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
