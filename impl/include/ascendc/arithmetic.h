// Add, Sub, Mul, Div, Max, Min, their scalar forms, MulAddDst and Duplicate.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

ULPGATE_CONFIG(Div, DEFAULT_DIV_CONFIG,
               (INTRINSIC, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE,
                PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE),
               (a::intrinsic, a::diff_compensation, a::p1_ftz_true, a::p0_ftz_true, a::p0_ftz_false, a::p1_ftz_false))

#define ULPGATE_BINARY_OPERANDS (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1)
#define ULPGATE_BINARY_BODY(name, algo)                                                                      \
  (ulpgate::run_binary({#name, site}, ULPGATE_KIND(name, algo), lanes, dst.view(), src0.view(), src1.view(), \
                       repeatParams))

#define ULPGATE_BINARY(name)                                                                          \
  ULPGATE_ALL_FORMS(name, (typename T), (typename T, bool isSetMask = true), ULPGATE_BINARY_OPERANDS, \
                    BinaryRepeatParams, ULPGATE_CHECK_TYPE, ULPGATE_BINARY_BODY(name, ulpgate::algorithm::intrinsic))

ULPGATE_BINARY(Add)
ULPGATE_BINARY(Sub)
ULPGATE_BINARY(Mul)
ULPGATE_BINARY(Max)
ULPGATE_BINARY(Min)

ULPGATE_ALL_FORMS(Div, (typename T, const DivConfig& config = DEFAULT_DIV_CONFIG),
                  (typename T, bool isSetMask = true, const DivConfig& config = DEFAULT_DIV_CONFIG),
                  ULPGATE_BINARY_OPERANDS, BinaryRepeatParams, ULPGATE_CHECK_CONFIG,
                  ULPGATE_BINARY_BODY(Div, algorithm_of(config)))

// dst = src0 * src1 + dst, fused from 3510 on.
ULPGATE_ALL_FORMS(MulAddDst, (typename T, typename U = T), (typename T, typename U = T, bool isSetMask = true),
                  ULPGATE_BINARY_OPERANDS, BinaryRepeatParams, ULPGATE_CHECK_TYPE,
                  ULPGATE_BINARY_BODY(MulAddDst, ulpgate::algorithm::intrinsic))

#define ULPGATE_WITH_SCALAR(name)                                                                               \
  ULPGATE_ALL_FORMS(name, (typename T, bool isSetMask = true), (typename T, bool isSetMask = true),             \
                    (const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& scalarValue),        \
                    UnaryRepeatParams, ULPGATE_CHECK_TYPE,                                                      \
                    (ulpgate::run_unary({#name, site}, ULPGATE_PLAIN_KIND(name), lanes, dst.view(), src.view(), \
                                        repeatParams, &scalarValue)))

ULPGATE_WITH_SCALAR(Adds)
ULPGATE_WITH_SCALAR(Muls)
ULPGATE_WITH_SCALAR(Maxs)
ULPGATE_WITH_SCALAR(Mins)

#define ULPGATE_DUPLICATE(form, lanes, result)                       \
  ULPGATE_CHECK_TYPE(Duplicate, form);                               \
  ulpgate::run_elementwise({{"Duplicate", site},                     \
                            ULPGATE_PLAIN_KIND(Duplicate),           \
                            lanes,                                   \
                            ulpgate::operand{ULPGATE_UNWRAP result}, \
                            1,                                       \
                            {ulpgate::scalar_operand(&scalarValue)}})

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& scalarValue, const std::int32_t& count, ULPGATE_SITE) {
  ULPGATE_DUPLICATE(count, ulpgate::by_count(count), (dst.view()));
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& scalarValue, std::uint64_t mask,
               const std::uint8_t repeatTime, const std::uint16_t dstBlockStride, const std::uint8_t dstRepeatStride,
               ULPGATE_SITE) {
  ULPGATE_DUPLICATE(continuous_mask, ulpgate::by_mask(mask, repeatTime, isSetMask),
                    (dst.view(), dstBlockStride, dstRepeatStride));
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& scalarValue, const std::uint64_t mask[],
               const std::uint8_t repeatTime, const std::uint16_t dstBlockStride, const std::uint8_t dstRepeatStride,
               ULPGATE_SITE) {
  ULPGATE_DUPLICATE(bit_mask, ulpgate::by_mask(mask, repeatTime, isSetMask),
                    (dst.view(), dstBlockStride, dstRepeatStride));
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
