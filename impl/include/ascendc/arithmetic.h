// The functions of two operands, their scalar forms, the multiply-adds and Duplicate.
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

#define ULPGATE_BINARY(name)                                                                                          \
  ULPGATE_ALL_FORMS(name, (typename T), (typename T, bool isSetMask = true), ULPGATE_BINARY_OPERANDS,                 \
                    BinaryRepeatParams, ULPGATE_CHECK_TYPE, ULPGATE_BINARY_BODY(name, ulpgate::algorithm::intrinsic)) \
  ULPGATE_ADDRESSABLE(name)

ULPGATE_BINARY(Add)
ULPGATE_BINARY(Sub)
ULPGATE_BINARY(Mul)
ULPGATE_BINARY(Max)
ULPGATE_BINARY(Min)
ULPGATE_BINARY(And)
ULPGATE_BINARY(Or)
ULPGATE_BINARY(AddRelu)
ULPGATE_BINARY(SubRelu)
ULPGATE_BINARY(FusedMulAdd)  // dst = src0 * dst + src1. Despite its name, it is fused only from 3510 on.
ULPGATE_BINARY(MulAddRelu)

#define ULPGATE_CHECK_OLD_NAME(name, form) ULPGATE_REQUIRE_AS(name, MulAddRelu, PrimT<T>, form)
ULPGATE_ALL_FORMS(FusedMulAddRelu, (typename T), (typename T, bool isSetMask = true), ULPGATE_BINARY_OPERANDS,
                  BinaryRepeatParams, ULPGATE_CHECK_OLD_NAME,
                  (ulpgate::run_binary({"FusedMulAddRelu", site}, ULPGATE_PLAIN_KIND(MulAddRelu), lanes, dst.view(),
                                       src0.view(), src1.view(), repeatParams)))

ULPGATE_ALL_FORMS(Div, (typename T, const DivConfig& config = DEFAULT_DIV_CONFIG),
                  (typename T, bool isSetMask = true, const DivConfig& config = DEFAULT_DIV_CONFIG),
                  ULPGATE_BINARY_OPERANDS, BinaryRepeatParams, ULPGATE_CHECK_CONFIG,
                  ULPGATE_BINARY_BODY(Div, algorithm_of(config)))

// dst = src0 * src1 + dst and dst = src * scalarValue + dst, fused from 3510 on. A float dst may have half factors.
#define ULPGATE_CHECK_ACCUMULATION(name, form)                                              \
  ULPGATE_CHECK_TYPE(name, form);                                                           \
  static_assert(std::is_same_v<T, U> || (ulpgate::element_type<T> == ulpgate::dtype::f32 && \
                                         ulpgate::element_type<U> == ulpgate::dtype::f16),  \
                #name " between these types is not available on " ULPGATE_ARCH_TEXT)
#define ULPGATE_MIXED_KIND(name) \
  { ulpgate::api::name, ulpgate::element_type<T>, ulpgate::element_type<U> }

ULPGATE_ALL_FORMS(MulAddDst, (typename T, typename U), (typename T, typename U, bool isSetMask = true),
                  (const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1),
                  BinaryRepeatParams, ULPGATE_CHECK_ACCUMULATION,
                  (ulpgate::run_binary({"MulAddDst", site}, ULPGATE_MIXED_KIND(MulAddDst), lanes, dst.view(),
                                       src0.view(), src1.view(), repeatParams)))
ULPGATE_ALL_FORMS(Axpy, (typename T, typename U), (typename T, typename U, bool isSetMask = true),
                  (const LocalTensor<T>& dst, const LocalTensor<U>& src, const PrimT<U>& scalarValue),
                  UnaryRepeatParams, ULPGATE_CHECK_ACCUMULATION,
                  (ulpgate::run_unary({"Axpy", site}, ULPGATE_MIXED_KIND(Axpy), lanes, dst.view(), src.view(),
                                      repeatParams, &scalarValue)))

// Without isSetMask, the chips that share the mask register run under it, and most of them only one repeat.
template <typename T, bool isSetMask>
constexpr ulpgate::lane_choice lanes_with_scalar(const ulpgate::lane_choice& given) {
  if (isSetMask || given.form != ulpgate::call_form::count ||
      ulpgate::target.masks != ulpgate::mask_style::shared_register)
    return given;
  constexpr std::int64_t lanes = ulpgate::repeat_bytes / sizeof(PrimT<T>);
  return ulpgate::by_mask_register(ulpgate::target.unset_count_runs_repeats ? (given.count + lanes - 1) / lanes : 1);
}

#define ULPGATE_SCALAR_OPERANDS (const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& scalarValue)
#define ULPGATE_WITH_SCALAR(name)                                                                                      \
  ULPGATE_ALL_FORMS(                                                                                                   \
      name, (typename T, bool isSetMask = true), (typename T, bool isSetMask = true), ULPGATE_SCALAR_OPERANDS,         \
      UnaryRepeatParams, ULPGATE_CHECK_TYPE,                                                                           \
      (ulpgate::run_unary({#name, site}, ULPGATE_PLAIN_KIND(name), lanes_with_scalar<T, isSetMask>(lanes), dst.view(), \
                          src.view(), repeatParams, &scalarValue)))                                                    \
  ULPGATE_ADDRESSABLE(name)

ULPGATE_WITH_SCALAR(Adds)
ULPGATE_WITH_SCALAR(Muls)
ULPGATE_WITH_SCALAR(Maxs)
ULPGATE_WITH_SCALAR(Mins)
ULPGATE_WITH_SCALAR(LeakyRelu)
ULPGATE_WITH_SCALAR(ShiftLeft)
ULPGATE_WITH_SCALAR(ShiftRight)

// With roundEn, 2201 rounds a signed result, ties upward.
template <typename T, bool isSetMask = true, typename Mask>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& scalarValue, const Mask& mask,
                const std::uint8_t repeatTime, const UnaryRepeatParams& repeatParams, bool roundEn, ULPGATE_SITE) {
  ULPGATE_CHECK_TYPE(ShiftRight, continuous_mask);
  ulpgate::call_kind kind ULPGATE_PLAIN_KIND(ShiftRight);
  if (roundEn && ulpgate::target.rounds_shifts && std::is_signed_v<PrimT<T>>)
    kind.mode = ulpgate::RoundMode::CAST_ROUND;
  ulpgate::run_unary({"ShiftRight", site}, kind, ulpgate::by_mask(mask, repeatTime, isSetMask), dst.view(), src.view(),
                     repeatParams, &scalarValue);
}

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

ULPGATE_ADDRESSABLE(Div)
ULPGATE_ADDRESSABLE(FusedMulAddRelu)
ULPGATE_ADDRESSABLE(Duplicate)
ULPGATE_ADDRESSABLE_MIXED(MulAddDst)
ULPGATE_ADDRESSABLE_MIXED(Axpy)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
