// Compare and Select.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

using ulpgate::CMPMODE;
using ulpgate::SELMODE;

constexpr ulpgate::local_view compare_register{nullptr, 0, 0, ulpgate::in_compare_register};

// The second source is a tensor, or the address of a scalar.
template <typename T>
void run_compare(const ulpgate::caller& from, const ulpgate::lane_choice& lanes, const ulpgate::local_view& bits,
                 const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
                 const BinaryRepeatParams& strides) {
  ulpgate::run_compare({from,
                        ulpgate::comparison_for<T>(lanes, cmpMode),
                        lanes,
                        {bits},
                        2,
                        {ulpgate::first_source(src0.view(), strides), ulpgate::second_source(src1.view(), strides)}});
}

template <typename T>
void run_compare(const ulpgate::caller& from, const ulpgate::lane_choice& lanes, const ulpgate::local_view& bits,
                 const LocalTensor<T>& src0, const PrimT<T>* src1, CMPMODE cmpMode, const UnaryRepeatParams& strides) {
  ulpgate::run_compare({from,
                        ulpgate::comparison_for<T>(lanes, cmpMode),
                        lanes,
                        {bits},
                        2,
                        {ulpgate::first_source(src0.view(), strides), ulpgate::scalar_operand(src1)}});
}

template <typename T, typename U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             const std::int32_t& count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Compare, T);
  run_compare({"Compare", site}, ulpgate::by_count(count), dst.view(), src0, src1, cmpMode, {});
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             const Mask& mask, const std::uint8_t repeatTime, const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Compare, T, Mask);
  run_compare({"Compare", site}, ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src0, src1, cmpMode,
              repeatParams);
}

#define ULPGATE_COMPARE_WITH_SCALAR(name)                                                                             \
  template <typename T, typename U>                                                                                   \
  void name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const PrimT<T> src1Scalar, CMPMODE cmpMode,        \
            const std::int32_t& count, ULPGATE_SITE) {                                                                \
    ULPGATE_REQUIRE(name, T);                                                                                         \
    run_compare({#name, site}, ulpgate::by_count(count), dst.view(), src0, &src1Scalar, cmpMode, {});                 \
  }                                                                                                                   \
  template <typename T, typename U, bool isSetMask = true, typename Mask>                                             \
  void name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const PrimT<T> src1Scalar, CMPMODE cmpMode,        \
            const Mask& mask, const std::uint8_t repeatTime, const UnaryRepeatParams& repeatParams, ULPGATE_SITE) {   \
    ULPGATE_REQUIRE_MASKED(name, T, Mask);                                                                            \
    run_compare({#name, site}, ulpgate::by_mask<isSetMask>(mask, repeatTime), dst.view(), src0, &src1Scalar, cmpMode, \
                repeatParams);                                                                                        \
  }

ULPGATE_COMPARE_WITH_SCALAR(Compares)
ULPGATE_COMPARE_WITH_SCALAR(CompareScalar)

// One repeat, into the compare mask register.
template <typename T, bool isSetMask = true, typename Mask>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode, const Mask& mask,
             const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  constexpr bool exists = ulpgate::target.compares_into_register &&
                          ulpgate::type_set{ulpgate::dtype::f16, ulpgate::dtype::f32}.has(ulpgate::element_type<T>);
  ULPGATE_REQUIRE_THAT(exists, T, "Compare of ", " into the register");
  run_compare({"Compare", site}, ulpgate::by_mask<isSetMask>(mask, 1), compare_register, src0, src1, cmpMode,
              repeatParams);
}

template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, ULPGATE_SITE) {
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.has_get_cmp_mask || sizeof(T) == 0, "GetCmpMask");
  ulpgate::store_compare_register({"GetCmpMask", site}, dst.view());
}

template <typename T>
void SetCmpMask(const LocalTensor<T>& src, ULPGATE_SITE) {
  ulpgate::load_compare_register({"SetCmpMask", site}, src.view());
}

template <typename T>
ulpgate::operand second_of_select(const LocalTensor<T>& src1, const BinaryRepeatParams& strides) {
  return ulpgate::second_source(src1.view(), strides);
}
inline ulpgate::operand second_of_select(const void* scalar, const BinaryRepeatParams& /*strides*/) {
  return ulpgate::scalar_operand(scalar);
}

template <typename T, typename Second>
void run_select(const ulpgate::call_site& site, const ulpgate::lane_choice& lanes, const LocalTensor<T>& dst,
                const ulpgate::local_view& bits, const LocalTensor<T>& src0, const Second& src1, SELMODE selMode,
                const BinaryRepeatParams& strides) {
  ulpgate::run_select({{"Select", site},
                       ulpgate::kind_for<T>(ulpgate::api::Select),
                       lanes,
                       {dst.view(), strides.dstBlkStride, strides.dstRepStride},
                       3,
                       {ulpgate::first_source(src0.view(), strides), second_of_select(src1, strides), {bits}}},
                      selMode);
}

// The masked forms take isSetMask, and load their mask whatever it says.
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, const std::int32_t& count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Select, T);
  run_select(site, ulpgate::by_count(count), dst, selMask.view(), src0, src1, selMode, {});
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, const Mask& mask, const std::uint8_t repeatTime,
            const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Select, T, Mask);
  run_select(site, ulpgate::by_mask(mask, repeatTime), dst, selMask.view(), src0, src1, selMode, repeatParams);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, const PrimT<T> src1,
            SELMODE selMode, const std::int32_t& count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Select, T);
  run_select(site, ulpgate::by_count(count), dst, selMask.view(), src0, &src1, selMode, {});
}

template <typename T, typename U, bool isSetMask = true, typename Mask>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0, const PrimT<T> src1,
            SELMODE selMode, const Mask& mask, const std::uint8_t repeatTime, const BinaryRepeatParams& repeatParams,
            ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Select, T, Mask);
  run_select(site, ulpgate::by_mask(mask, repeatTime), dst, selMask.view(), src0, &src1, selMode, repeatParams);
}

// These two run under the mask register. The compare mask register holds the bits of the first, and the scalar of the
// second.
template <typename T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, std::uint8_t repeatTime,
            const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Select, T, std::uint64_t);
  static_assert(selMode == SELMODE::VSEL_CMPMASK_SPR,
                "Select with the address of its mask in a register is not available on " ULPGATE_ARCH_TEXT);
  run_select(site, ulpgate::by_mask_register(repeatTime), dst, compare_register, src0, src1, selMode, repeatParams);
}

template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            std::uint8_t repeatTime, const BinaryRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Select, T, std::uint64_t);
  const void* scalar = ulpgate::registers_of({"Select", site}).compare_mask;
  run_select(site, ulpgate::by_mask_register(repeatTime), dst, selMask.view(), src0, scalar,
             SELMODE::VSEL_TENSOR_SCALAR_MODE, repeatParams);
}

ULPGATE_ADDRESSABLE_MIXED(Select)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
