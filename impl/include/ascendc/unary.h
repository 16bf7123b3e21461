// Relu, Exp, Ln, Abs, Reciprocal, Rsqrt, Sqrt, Not and Neg.
#pragma once

#include "ascendc/configs.h"
#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

#define ULPGATE_UNARY(name)                                                                                           \
  template <typename T>                                                                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::int32_t& count, ULPGATE_SITE) {          \
    ULPGATE_REQUIRE(name, T);                                                                                         \
    static_assert(ulpgate::api::name != ulpgate::api::Abs || !ulpgate::is_complex(ulpgate::element_type<T>),          \
                  "Abs of a complex type has a real result");                                                         \
    ulpgate::run_unary({#name, site}, ulpgate::kind_for<T>(ulpgate::api::name), ulpgate::by_count(count), dst.view(), \
                       src.view(), {});                                                                               \
  }                                                                                                                   \
  template <typename T, bool isSetMask = true, typename Mask>                                                         \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask, const std::uint8_t repeatTime,    \
            const UnaryRepeatParams& repeatParams, ULPGATE_SITE) {                                                    \
    ULPGATE_REQUIRE_MASKED(name, T, Mask);                                                                            \
    static_assert(ulpgate::api::name != ulpgate::api::Abs || !ulpgate::is_complex(ulpgate::element_type<T>),          \
                  "Abs of a complex type has a real result");                                                         \
    ulpgate::run_unary({#name, site}, ulpgate::kind_for<T>(ulpgate::api::name),                                       \
                       ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src.view(), repeatParams);          \
  }                                                                                                                   \
  ULPGATE_ADDRESSABLE(name)

ULPGATE_UNARY(Relu)
ULPGATE_UNARY(Not)
ULPGATE_UNARY(Neg)
ULPGATE_UNARY(Abs)

// The magnitude of complex numbers.
template <typename T, typename U, std::enable_if_t<!std::is_same_v<T, U>, bool> = true>
void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, const std::int32_t& count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Abs, U);
  static_assert(ulpgate::is_complex(ulpgate::element_type<U>) &&
                    ulpgate::part_of(ulpgate::element_type<U>) == ulpgate::element_type<T>,
                "Abs between two types takes complex32 to half, or complex64 to float");
  ulpgate::run_unary({"Abs", site}, ulpgate::kind_for<T, U>(ulpgate::api::Abs), ulpgate::by_count(count), dst.view(),
                     src.view(), {});
}

#define ULPGATE_UNARY_WITH_CONFIG(name, default_config)                                                            \
  template <typename T, const name##Config& config = default_config>                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::int32_t& count, ULPGATE_SITE) {       \
    ULPGATE_REQUIRE(name, T);                                                                                      \
    ULPGATE_REQUIRE_CONFIG(name, T, config);                                                                       \
    ulpgate::run_unary({#name, site}, ulpgate::kind_for<T>(ulpgate::api::name, algorithm_of(config.algo)),         \
                       ulpgate::by_count(count), dst.view(), src.view(), {});                                      \
  }                                                                                                                \
  template <typename T, bool isSetMask = true, const name##Config& config = default_config, typename Mask>         \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask, const std::uint8_t repeatTime, \
            const UnaryRepeatParams& repeatParams, ULPGATE_SITE) {                                                 \
    ULPGATE_REQUIRE_MASKED(name, T, Mask);                                                                         \
    ULPGATE_REQUIRE_CONFIG(name, T, config);                                                                       \
    ulpgate::run_unary({#name, site}, ulpgate::kind_for<T>(ulpgate::api::name, algorithm_of(config.algo)),         \
                       ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src.view(), repeatParams);       \
  }                                                                                                                \
  ULPGATE_ADDRESSABLE(name)

ULPGATE_UNARY_WITH_CONFIG(Exp, DEFAULT_EXP_CONFIG)
ULPGATE_UNARY_WITH_CONFIG(Ln, DEFAULT_LN_CONFIG)
ULPGATE_UNARY_WITH_CONFIG(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)
ULPGATE_UNARY_WITH_CONFIG(Sqrt, DEFAULT_SQRT_CONFIG)
ULPGATE_UNARY_WITH_CONFIG(Rsqrt, DEFAULT_RSQRT_CONFIG)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
