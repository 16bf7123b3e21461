// Relu, Exp, Ln, Abs, Reciprocal, Rsqrt, Sqrt, Not and Neg.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

#define ULPGATE_THREE_ALGORITHMS(name, default_name)                                                 \
  ULPGATE_CONFIG(name, default_name, (INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE), \
                 (a::intrinsic, a::p1_ftz_true, a::p1_ftz_false))
#define ULPGATE_FIVE_ALGORITHMS(name, default_name)                                                           \
  ULPGATE_CONFIG(                                                                                             \
      name, default_name,                                                                                     \
      (INTRINSIC, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE), \
      (a::intrinsic, a::fast_inverse, a::p1_ftz_true, a::p0_ftz_false, a::p1_ftz_false))

ULPGATE_THREE_ALGORITHMS(Exp, DEFAULT_EXP_CONFIG)
ULPGATE_THREE_ALGORITHMS(Ln, DEFAULT_LN_CONFIG)
ULPGATE_THREE_ALGORITHMS(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)
ULPGATE_FIVE_ALGORITHMS(Sqrt, DEFAULT_SQRT_CONFIG)
ULPGATE_FIVE_ALGORITHMS(Rsqrt, DEFAULT_RSQRT_CONFIG)

#define ULPGATE_UNARY_OPERANDS (const LocalTensor<T>& dst, const LocalTensor<T>& src)
#define ULPGATE_UNARY_BODY(name, algo) \
  (ulpgate::run_unary({#name, site}, ULPGATE_KIND(name, algo), lanes, dst.view(), src.view(), repeatParams))

#define ULPGATE_UNARY(name)                                                                                         \
  ULPGATE_ALL_FORMS(name, (typename T), (typename T, bool isSetMask = true), ULPGATE_UNARY_OPERANDS,                \
                    UnaryRepeatParams, ULPGATE_CHECK_TYPE, ULPGATE_UNARY_BODY(name, ulpgate::algorithm::intrinsic)) \
  ULPGATE_ADDRESSABLE(name)

#define ULPGATE_UNARY_WITH_CONFIG(name, default_name)                                               \
  ULPGATE_ALL_FORMS(name, (typename T, const name##Config& config = default_name),                  \
                    (typename T, bool isSetMask = true, const name##Config& config = default_name), \
                    ULPGATE_UNARY_OPERANDS, UnaryRepeatParams, ULPGATE_CHECK_CONFIG,                \
                    ULPGATE_UNARY_BODY(name, algorithm_of(config)))                                 \
  ULPGATE_ADDRESSABLE(name)

ULPGATE_UNARY(Relu)
ULPGATE_UNARY(Not)
ULPGATE_UNARY(Neg)
ULPGATE_UNARY_WITH_CONFIG(Exp, DEFAULT_EXP_CONFIG)
ULPGATE_UNARY_WITH_CONFIG(Ln, DEFAULT_LN_CONFIG)
ULPGATE_UNARY_WITH_CONFIG(Reciprocal, DEFAULT_RECIPROCAL_CONFIG)
ULPGATE_UNARY_WITH_CONFIG(Sqrt, DEFAULT_SQRT_CONFIG)
ULPGATE_UNARY_WITH_CONFIG(Rsqrt, DEFAULT_RSQRT_CONFIG)

#define ULPGATE_CHECK_REAL(name, form) \
  ULPGATE_CHECK_TYPE(name, form);      \
  static_assert(!ulpgate::is_complex(ulpgate::element_type<T>), "Abs of a complex type has a real result")
ULPGATE_ALL_FORMS(Abs, (typename T), (typename T, bool isSetMask = true), ULPGATE_UNARY_OPERANDS, UnaryRepeatParams,
                  ULPGATE_CHECK_REAL, ULPGATE_UNARY_BODY(Abs, ulpgate::algorithm::intrinsic))

// The magnitude of complex numbers.
template <typename T, typename U, std::enable_if_t<!std::is_same_v<T, U>, bool> = true>
void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, const std::int32_t& count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Abs, PrimT<U>, count);
  static_assert(ulpgate::is_complex(ulpgate::element_type<U>) &&
                    ulpgate::part_of(ulpgate::element_type<U>) == ulpgate::element_type<T>,
                "Abs between two types takes complex32 to half, or complex64 to float");
  ulpgate::run_unary({"Abs", site}, {ulpgate::api::Abs, ulpgate::element_type<T>, ulpgate::element_type<U>},
                     ulpgate::by_count(count), dst.view(), src.view(), {});
}

ULPGATE_ADDRESSABLE(Abs)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
