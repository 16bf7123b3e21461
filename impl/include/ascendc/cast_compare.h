// Cast, and Compare and Select with a count.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

using ulpgate::CMPMODE;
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

#define ULPGATE_COMPARE(name, second_parameter, second)                                                              \
  template <typename T, typename U>                                                                                  \
  void name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, second_parameter, CMPMODE cmpMode,                \
            std::uint32_t count, ULPGATE_SITE) {                                                                     \
    ULPGATE_REQUIRE_AS(name, Compare, PrimT<T>, count);                                                              \
    ulpgate::call_kind kind ULPGATE_PLAIN_KIND(Compare);                                                             \
    kind.comparison = cmpMode;                                                                                       \
    ulpgate::run_compare({{#name, site}, kind, ulpgate::by_count(count), {dst.view()}, 2, {{src0.view()}, second}}); \
  }

ULPGATE_COMPARE(Compare, const LocalTensor<T>& src1, ulpgate::operand{src1.view()})
ULPGATE_COMPARE(CompareScalar, const PrimT<T> src1Scalar, ulpgate::scalar_operand(&src1Scalar))

enum class SELMODE : std::uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

#define ULPGATE_SELECT(second_parameter, second, takes_scalar)                                                        \
  template <typename T, typename U>                                                                                   \
  void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, second_parameter, \
              SELMODE selMode, std::uint32_t count, ULPGATE_SITE) {                                                   \
    ULPGATE_CHECK_TYPE(Select, count);                                                                                \
    if ((selMode == SELMODE::VSEL_TENSOR_SCALAR_MODE) != (takes_scalar)) {                                            \
      ulpgate::report_fault({"Select", site},                                                                         \
                            "selMode must be VSEL_TENSOR_SCALAR_MODE exactly when src1 is a scalar");                 \
    }                                                                                                                 \
    ulpgate::run_select({{"Select", site},                                                                            \
                         ULPGATE_PLAIN_KIND(Select),                                                                  \
                         ulpgate::by_count(count),                                                                    \
                         {dst.view()},                                                                                \
                         3,                                                                                           \
                         {{src0.view()}, second, {selMask.view()}}},                                                  \
                        selMode == SELMODE::VSEL_CMPMASK_SPR);                                                        \
  }

ULPGATE_SELECT(const LocalTensor<T>& src1, ulpgate::operand{src1.view()}, false)
ULPGATE_SELECT(const PrimT<T> src1, ulpgate::scalar_operand(&src1), true)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
