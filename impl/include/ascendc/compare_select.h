// Compare and Select.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

using ulpgate::CMPMODE;

constexpr ulpgate::local_view compare_register{nullptr, 0, 0, ulpgate::in_compare_register};

#define ULPGATE_COMPARE_BODY(name, bits, second)                                                                 \
  (ulpgate::run_compare({{#name, site},                                                                          \
                         {ulpgate::api::Compare, ulpgate::element_type<T>, ulpgate::element_type<T>, lanes.form, \
                          ulpgate::algorithm::intrinsic, ulpgate::RoundMode::CAST_NONE, cmpMode},                \
                         lanes,                                                                                  \
                         {bits},                                                                                 \
                         2,                                                                                      \
                         {ulpgate::first_source(src0.view(), repeatParams), second}}))
#define ULPGATE_CHECK_COMPARES(name, form) ULPGATE_REQUIRE_AS(name, Compares, PrimT<T>, form)
#define ULPGATE_COMPARE(name, second_parameter, Params, check, second)                                          \
  ULPGATE_ALL_FORMS(name, (typename T, typename U), (typename T, typename U, bool isSetMask = true),            \
                    (const LocalTensor<U>& dst, const LocalTensor<T>& src0, second_parameter, CMPMODE cmpMode), \
                    Params, check, ULPGATE_COMPARE_BODY(name, dst.view(), second))

ULPGATE_COMPARE(Compare, const LocalTensor<T>& src1, BinaryRepeatParams, ULPGATE_CHECK_TYPE,
                ulpgate::second_source(src1.view(), repeatParams))
ULPGATE_COMPARE(CompareScalar, const PrimT<T> src1Scalar, UnaryRepeatParams, ULPGATE_CHECK_COMPARES,
                ulpgate::scalar_operand(&src1Scalar))
ULPGATE_COMPARE(Compares, const PrimT<T> src1Scalar, UnaryRepeatParams, ULPGATE_CHECK_COMPARES,
                ulpgate::scalar_operand(&src1Scalar))

// One repeat, into the compare mask register.
template <typename T, bool isSetMask = true, typename Mask>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode, const Mask& mask,
             const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  constexpr bool is_offered = ulpgate::target.compares_into_register &&
                              ulpgate::type_set{ulpgate::dtype::f16, ulpgate::dtype::f32}.has(ulpgate::element_type<T>);
  ULPGATE_REQUIRE_THAT(is_offered, PrimT<T>, "Compare of ",
                       " into the register is not available on " ULPGATE_ARCH_TEXT);
  const ulpgate::lane_choice lanes = ulpgate::by_mask(mask, 1, isSetMask);
  ULPGATE_COMPARE_BODY(Compare, compare_register, ulpgate::second_source(src1.view(), repeatParams));
}

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, ULPGATE_SITE) {
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.compares_into_register || sizeof(T) == 0, "GetCmpMask");
  const auto bytes = dst.template ReinterpretCast<std::byte>();
  for (int at = 0; at < 16; ++at)
    bytes.SetValue({at, site}, ulpgate::registers_of({"GetCmpMask", site}).compare_mask[at]);
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src, ULPGATE_SITE) {
  const auto bytes = src.template ReinterpretCast<std::byte>();
  for (int at = 0; at < 16; ++at)
    ulpgate::registers_of({"SetCmpMask", site}).compare_mask[at] = bytes.GetValue({at, site});
}

using ulpgate::SELMODE;

template <typename T>
void run_select(const ulpgate::call_site& site, const ulpgate::lane_choice& lanes, const LocalTensor<T>& dst,
                const ulpgate::local_view& bits, const LocalTensor<T>& src0, const ulpgate::operand& src1,
                SELMODE selMode, const BinaryRepeatParams& strides) {
  ulpgate::run_select({{"Select", site},
                       ULPGATE_PLAIN_KIND(Select),
                       lanes,
                       {dst.view(), strides.dstBlkStride, strides.dstRepStride},
                       3,
                       {ulpgate::first_source(src0.view(), strides), src1, {bits}}},
                      selMode);
}

// These forms take isSetMask, and load their mask whatever it says.
constexpr ulpgate::lane_choice always_set(ulpgate::lane_choice lanes) {
  lanes.set_mask = true;
  return lanes;
}

#define ULPGATE_SELECT(second_parameter, second)                                                           \
  ULPGATE_ALL_FORMS(Select, (typename T, typename U), (typename T, typename U, bool isSetMask = true),     \
                    (const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, \
                     second_parameter, SELMODE selMode),                                                   \
                    BinaryRepeatParams, ULPGATE_CHECK_TYPE,                                                \
                    (run_select(site, always_set(lanes), dst, selMask.view(), src0, second, selMode, repeatParams)))

ULPGATE_SELECT(const LocalTensor<T>& src1, ulpgate::second_source(src1.view(), repeatParams))
ULPGATE_SELECT(const PrimT<T> src1, ulpgate::scalar_operand(&src1))

// These two run under the mask register. The compare mask register holds the bits of the first, and the scalar of the
// second.
template <typename T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, std::uint8_t repeatTime,
            const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_CHECK_TYPE(Select, continuous_mask);
  static_assert(selMode == SELMODE::VSEL_CMPMASK_SPR,
                "Select with the address of its mask in a register is not available on " ULPGATE_ARCH_TEXT);
  run_select(site, ulpgate::by_mask_register(repeatTime), dst, compare_register, src0,
             ulpgate::second_source(src1.view(), repeatParams), selMode, repeatParams);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            std::uint8_t repeatTime, const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_CHECK_TYPE(Select, continuous_mask);
  run_select(site, ulpgate::by_mask_register(repeatTime), dst, selMask.view(), src0,
             ulpgate::scalar_operand(ulpgate::registers_of({"Select", site}).compare_mask),
             SELMODE::VSEL_TENSOR_SCALAR_MODE, repeatParams);
}

ULPGATE_ADDRESSABLE_MIXED(Select)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
