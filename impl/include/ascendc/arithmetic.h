// The functions of two operands, their scalar forms, the multiply-adds and Duplicate.
#pragma once

#include "ascendc/configs.h"
#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

#define ULPGATE_BINARY(name)                                                                                           \
  template <typename T>                                                                                                \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,                         \
            const std::int32_t& count, ULPGATE_SITE) {                                                                 \
    ULPGATE_REQUIRE(name, T);                                                                                          \
    ulpgate::run_binary({#name, site}, ulpgate::kind_for<T>(ulpgate::api::name), ulpgate::by_count(count), dst.view(), \
                        src0.view(), src1.view(), {});                                                                 \
  }                                                                                                                    \
  template <typename T, bool isSetMask = true, typename Mask>                                                          \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const Mask& mask,       \
            const std::uint8_t repeatTime, const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {                     \
    ULPGATE_REQUIRE_MASKED(name, T, Mask);                                                                             \
    ulpgate::run_binary({#name, site}, ulpgate::kind_for<T>(ulpgate::api::name),                                       \
                        ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src0.view(), src1.view(),           \
                        repeatParams);                                                                                 \
  }                                                                                                                    \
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
ULPGATE_BINARY(FusedMulAddRelu)

template <typename T, const DivConfig& config = DEFAULT_DIV_CONFIG>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const std::int32_t& count,
         ULPGATE_SITE) {
  ULPGATE_REQUIRE(Div, T);
  ULPGATE_REQUIRE_CONFIG(Div, T, config);
  ulpgate::run_binary({"Div", site}, ulpgate::kind_for<T>(ulpgate::api::Div, algorithm_of(config.algo)),
                      ulpgate::by_count(count), dst.view(), src0.view(), src1.view(), {});
}

template <typename T, bool isSetMask = true, const DivConfig& config = DEFAULT_DIV_CONFIG, typename Mask>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const Mask& mask,
         const std::uint8_t repeatTime, const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Div, T, Mask);
  ULPGATE_REQUIRE_CONFIG(Div, T, config);
  ulpgate::run_binary({"Div", site}, ulpgate::kind_for<T>(ulpgate::api::Div, algorithm_of(config.algo)),
                      ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src0.view(), src1.view(),
                      repeatParams);
}

// A float dst may have half factors.
template <typename T, typename U>
constexpr bool accumulates = std::is_same_v<T, U> ||
                             (std::is_same_v<PrimT<T>, float> && std::is_same_v<PrimT<U>, half>);

// dst = src0 * src1 + dst, fused from 3510 on.
template <typename T, typename U>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               const std::int32_t& count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(MulAddDst, T);
  ULPGATE_REQUIRE_FEATURE((accumulates<T, U>), "MulAddDst between these types");
  ulpgate::run_binary({"MulAddDst", site}, ulpgate::kind_for<T, U>(ulpgate::api::MulAddDst), ulpgate::by_count(count),
                      dst.view(), src0.view(), src1.view(), {});
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, const Mask& mask,
               const std::uint8_t repeatTime, const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(MulAddDst, T, Mask);
  ULPGATE_REQUIRE_FEATURE((accumulates<T, U>), "MulAddDst between these types");
  ulpgate::run_binary({"MulAddDst", site}, ulpgate::kind_for<T, U>(ulpgate::api::MulAddDst),
                      ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src0.view(), src1.view(),
                      repeatParams);
}

// dst = src * scalarValue + dst, likewise.
template <typename T, typename U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const PrimT<U>& scalarValue, const std::int32_t& count,
          ULPGATE_SITE) {
  ULPGATE_REQUIRE(Axpy, T);
  ULPGATE_REQUIRE_FEATURE((accumulates<T, U>), "Axpy between these types");
  ulpgate::run_unary({"Axpy", site}, ulpgate::kind_for<T, U>(ulpgate::api::Axpy), ulpgate::by_count(count), dst.view(),
                     src.view(), {}, &scalarValue);
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const PrimT<U>& scalarValue, const Mask& mask,
          const std::uint8_t repeatTime, const UnaryRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Axpy, T, Mask);
  ULPGATE_REQUIRE_FEATURE((accumulates<T, U>), "Axpy between these types");
  ulpgate::run_unary({"Axpy", site}, ulpgate::kind_for<T, U>(ulpgate::api::Axpy),
                     ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src.view(), repeatParams, &scalarValue);
}

// Without isSetMask, the chips that share the mask register run under it, and most of them only one repeat.
template <typename T, bool isSetMask>
constexpr ulpgate::lane_choice lanes_with_scalar(std::int64_t count) {
  if (isSetMask || ulpgate::target.masks != ulpgate::mask_style::shared_register) return ulpgate::by_count(count);
  constexpr std::int64_t lanes = ulpgate::repeat_bytes / sizeof(PrimT<T>);
  return ulpgate::by_mask_register(ulpgate::target.unset_count_runs_repeats ? (count + lanes - 1) / lanes : 1);
}

#define ULPGATE_WITH_SCALAR(name)                                                                                \
  template <typename T, bool isSetMask = true>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& scalarValue,                   \
            const std::int32_t& count, ULPGATE_SITE) {                                                           \
    ULPGATE_REQUIRE(name, T);                                                                                    \
    ulpgate::run_unary({#name, site}, ulpgate::kind_for<T>(ulpgate::api::name),                                  \
                       lanes_with_scalar<T, isSetMask>(count), dst.view(), src.view(), {}, &scalarValue);        \
  }                                                                                                              \
  template <typename T, bool isSetMask = true, typename Mask>                                                    \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& scalarValue, const Mask& mask, \
            const std::uint8_t repeatTime, const UnaryRepeatParams& repeatParams, ULPGATE_SITE) {                \
    ULPGATE_REQUIRE_MASKED(name, T, Mask);                                                                       \
    ulpgate::run_unary({#name, site}, ulpgate::kind_for<T>(ulpgate::api::name),                                  \
                       ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src.view(), repeatParams,      \
                       &scalarValue);                                                                            \
  }                                                                                                              \
  ULPGATE_ADDRESSABLE(name)

ULPGATE_WITH_SCALAR(Adds)
ULPGATE_WITH_SCALAR(Muls)
ULPGATE_WITH_SCALAR(Maxs)
ULPGATE_WITH_SCALAR(Mins)
ULPGATE_WITH_SCALAR(LeakyRelu)
ULPGATE_WITH_SCALAR(ShiftLeft)

// With roundEn, 2201 rounds a signed result, ties upward.
template <typename T, bool isSetMask = true, typename Mask>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PrimT<T>& scalarValue, const Mask& mask,
                const std::uint8_t repeatTime, const UnaryRepeatParams& repeatParams, bool roundEn, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(ShiftRight, T, Mask);
  ulpgate::call_kind kind = ulpgate::kind_for<T>(ulpgate::api::ShiftRight);
  if (roundEn && ulpgate::target.rounds_shifts && std::is_signed_v<PrimT<T>>)
    kind.mode = ulpgate::RoundMode::CAST_ROUND;
  ulpgate::run_unary({"ShiftRight", site}, kind, ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src.view(),
                     repeatParams, &scalarValue);
}
ULPGATE_WITH_SCALAR(ShiftRight)

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& scalarValue, const std::int32_t& count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Duplicate, T);
  ulpgate::run_sources({"Duplicate", site}, ulpgate::kind_for<T>(ulpgate::api::Duplicate), ulpgate::by_count(count),
                       {dst.view()}, 1, ulpgate::scalar_operand(&scalarValue), {});
}

template <typename T, bool isSetMask = true, typename Mask>
void Duplicate(const LocalTensor<T>& dst, const PrimT<T>& scalarValue, const Mask& mask, const std::uint8_t repeatTime,
               const std::uint16_t dstBlockStride, const std::uint8_t dstRepeatStride, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Duplicate, T, Mask);
  ulpgate::run_sources({"Duplicate", site}, ulpgate::kind_for<T>(ulpgate::api::Duplicate),
                       ulpgate::by_mask<isSetMask>(mask, repeatTime), {dst.view(), dstBlockStride, dstRepeatStride}, 1,
                       ulpgate::scalar_operand(&scalarValue), {});
}

ULPGATE_ADDRESSABLE(Div)
ULPGATE_ADDRESSABLE(Duplicate)
ULPGATE_ADDRESSABLE_MIXED(MulAddDst)
ULPGATE_ADDRESSABLE_MIXED(Axpy)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
