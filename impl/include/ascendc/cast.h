// Cast, and the scale of its conversion from int32 to half.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

using ulpgate::RoundMode;

#define ULPGATE_CHECK_CAST(name, form)                                                                          \
  constexpr bool exists =                                                                                       \
      !ulpgate::cast_modes(ulpgate::target, ulpgate::element_type<U>, ulpgate::element_type<T>).empty();        \
  ULPGATE_REQUIRE_THAT(exists, PrimT<U>, "Cast from ", " to this type is not available on " ULPGATE_ARCH_TEXT); \
  ULPGATE_REQUIRE_THAT(exists, PrimT<T>, "Cast from this type to ", " is not available on " ULPGATE_ARCH_TEXT)

ULPGATE_ALL_FORMS(Cast, (typename T, typename U), (typename T, typename U, bool isSetMask = true),
                  (const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& roundMode), UnaryRepeatParams,
                  ULPGATE_CHECK_CAST,
                  (ulpgate::run_unary({"Cast", site},
                                      {ulpgate::api::Cast, ulpgate::element_type<T>, ulpgate::element_type<U>,
                                       lanes.form, ulpgate::algorithm::intrinsic, roundMode},
                                      lanes, dst.view(), src.view(), repeatParams)))

inline void SetDeqScale(half scale, ULPGATE_SITE) {
  ulpgate::registers_of({"SetDeqScale", site}).dequantize_scale = scale.bits();
}

ULPGATE_ADDRESSABLE_MIXED(Cast)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
