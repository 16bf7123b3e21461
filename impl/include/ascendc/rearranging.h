// Copy, Brcb, Gather, GatherMask, the transpositions, Broadcast and the progressions.
#pragma once

#include "ascendc/forms.h"
#include "impl/ops/high_level.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

struct CopyRepeatParams {
  constexpr CopyRepeatParams() = default;
  constexpr CopyRepeatParams(std::uint16_t dstBlk, std::uint16_t srcBlk, std::uint16_t dstRep, std::uint16_t srcRep)
      : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep) {}

  std::uint16_t dstStride = 1;
  std::uint16_t srcStride = 1;
  std::uint16_t dstRepeatSize = 8;
  std::uint16_t srcRepeatSize = 8;
};

template <typename T>
void run_copy(const ulpgate::call_site& site, const ulpgate::lane_choice& lanes, const LocalTensor<T>& dst,
              const LocalTensor<T>& src, const CopyRepeatParams& strides) {
  ulpgate::run_copy({{"Copy", site},
                     ulpgate::kind_for<T>(ulpgate::api::Copy),
                     lanes,
                     {dst.view(), strides.dstStride, strides.dstRepeatSize},
                     1,
                     {{src.view(), strides.srcStride, strides.srcRepeatSize}}});
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::int32_t& count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Copy, T);
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.copies_by_count || sizeof(T) == 0, "Copy with a count");
  run_copy(site, ulpgate::by_count(count), dst, src, {});
}

template <typename T, bool isSetMask = true, typename Mask>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask, const std::uint8_t repeatTime,
          const CopyRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Copy, T, Mask);
  run_copy(site, ulpgate::by_mask<isSetMask>(mask, repeatTime), dst, src, repeatParams);
}

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(std::uint16_t dstBlk, std::uint16_t dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

  std::uint16_t dstBlkStride = 1;
  std::uint16_t dstRepStride = 8;
};

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint8_t repeatTime,
          const BrcbRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Brcb, T);
  ulpgate::run_brcb({{"Brcb", site},
                     ulpgate::kind_for<T>(ulpgate::api::Brcb),
                     ulpgate::by_mask_register(repeatTime),
                     {dst.view(), repeatParams.dstBlkStride, repeatParams.dstRepStride},
                     1,
                     {{src.view()}}});
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint32_t>& srcOffset,
            const std::uint32_t srcBaseOffset, const std::uint32_t count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Gather, T);
  ulpgate::run_gather({{"Gather", site},
                       ulpgate::kind_for<T>(ulpgate::api::Gather),
                       ulpgate::by_count(count),
                       {dst.view()},
                       2,
                       {{src.view()}, {srcOffset.view()}}},
                      srcBaseOffset);
}

template <typename T, typename Mask>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint32_t>& srcOffset,
            const std::uint32_t srcBaseOffset, const Mask& mask, const std::uint8_t repeatTime,
            const std::uint16_t dstRepStride, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(Gather, T, Mask);
  ulpgate::run_gather({{"Gather", site},
                       ulpgate::kind_for<T>(ulpgate::api::Gather),
                       ulpgate::by_mask(mask, repeatTime),
                       {dst.view(), 1, dstRepStride},
                       2,
                       {{src.view()}, {srcOffset.view()}}},
                      srcBaseOffset);
}

struct GatherMaskParams {
  constexpr GatherMaskParams() = default;
  constexpr GatherMaskParams(std::uint8_t src0Blk, std::uint16_t repeats, std::uint16_t src0Rep, std::uint8_t src1Rep)
      : src0BlockStride(src0Blk), repeatTimes(repeats), src0RepeatStride(src0Rep), src1RepeatStride(src1Rep) {}

  std::uint8_t src0BlockStride = 1;
  std::uint16_t repeatTimes = 0;
  std::uint16_t src0RepeatStride = 8;
  std::uint8_t src1RepeatStride = 8;
};

template <typename T>
ulpgate::vector_call gather_mask_call(const ulpgate::call_site& site, const LocalTensor<T>& dst,
                                      const LocalTensor<T>& src0, const ulpgate::local_view& bits, std::uint32_t mask,
                                      const GatherMaskParams& strides) {
  ULPGATE_REQUIRE(GatherMask, T);
  return {{"GatherMask", site},
          ulpgate::kind_for<T>(ulpgate::api::GatherMask),
          ulpgate::by_mask(mask, strides.repeatTimes),
          {dst.view()},
          2,
          {{src0.view(), strides.src0BlockStride, strides.src0RepeatStride}, {bits, 1, strides.src1RepeatStride}}};
}

template <typename T, typename U>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                const bool reduceMode, const std::uint32_t mask, const GatherMaskParams& strides,
                std::uint64_t& rsvdCnt, ULPGATE_SITE) {
  constexpr std::size_t size = sizeof(PrimT<U>);
  static_assert(std::is_unsigned_v<PrimT<U>> &&
                    (ulpgate::target.pattern_has_element_size ? size == sizeof(PrimT<T>) : size == 2 || size == 4),
                "the pattern of GatherMask must be unsigned, and as wide as an element");
  rsvdCnt =
      ulpgate::run_gather_mask(gather_mask_call(site, dst, src0, src1Pattern.view(), mask, strides), 0, reduceMode);
}

template <typename T>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const std::uint8_t src1Pattern,
                const bool reduceMode, const std::uint32_t mask, const GatherMaskParams& strides,
                std::uint64_t& rsvdCnt, ULPGATE_SITE) {
  rsvdCnt = ulpgate::run_gather_mask(gather_mask_call(site, dst, src0, {}, mask, strides), src1Pattern, reduceMode);
}

struct TransDataTo5HDParams {
  bool dstHighHalf = false;
  bool srcHighHalf = false;
  std::uint8_t repeatTimes = 1;
  std::uint16_t dstRepStride = 0;
  std::uint16_t srcRepStride = 0;

  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, std::uint8_t repeats, std::uint16_t dstRep,
                                 std::uint16_t srcRep)
      : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(repeats), dstRepStride(dstRep), srcRepStride(srcRep) {}
};

template <typename T>
void TransDataTo5HD(const std::uint64_t dstList[], const std::uint64_t srcList[], const TransDataTo5HDParams& params,
                    ULPGATE_SITE) {
  ULPGATE_REQUIRE(TransDataTo5HD, T);
  ulpgate::run_transposition({{"TransDataTo5HD", site},
                              sizeof(PrimT<T>),
                              dstList,
                              srcList,
                              params.repeatTimes,
                              params.dstRepStride,
                              params.srcRepStride,
                              params.dstHighHalf,
                              params.srcHighHalf});
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params,
                    ULPGATE_SITE) {
  std::uint64_t addresses[2][NCHW_CONV_ADDR_LIST_SIZE];
  for (int at = 0; at < NCHW_CONV_ADDR_LIST_SIZE; ++at) {
    addresses[0][at] = reinterpret_cast<std::uint64_t>(dstList[at].view().data);
    addresses[1][at] = reinterpret_cast<std::uint64_t>(srcList[at].view().data);
  }
  TransDataTo5HD<T>(addresses[0], addresses[1], params, site);
}

// Of a 16 x 16 matrix.
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, ULPGATE_SITE) {
  ULPGATE_REQUIRE(Transpose, T);
  ulpgate::run_transpose({"Transpose", site}, dst.view(), src.view());
}

#define ULPGATE_BROADCAST(name)                                                                               \
  template <typename T, std::int32_t dim, std::int32_t axis, bool isReuseSource = false>                      \
  void name(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const std::uint32_t dstShape[],   \
            const std::uint32_t srcShape[], ULPGATE_SITE) {                                                   \
    ULPGATE_REQUIRE(name, T);                                                                                 \
    ulpgate::run_broadcast({{#name, site},                                                                    \
                            ulpgate::element_type<T>,                                                         \
                            dstLocal.view(),                                                                  \
                            srcLocal.view(),                                                                  \
                            dstShape,                                                                         \
                            srcShape,                                                                         \
                            dim,                                                                              \
                            axis,                                                                             \
                            nullptr});                                                                        \
  }                                                                                                           \
  template <typename T, std::int32_t dim, std::int32_t axis, bool isReuseSource = false>                      \
  void name(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const std::uint32_t dstShape[],   \
            const std::uint32_t srcShape[], const LocalTensor<std::uint8_t>& sharedTmpBuffer, ULPGATE_SITE) { \
    ULPGATE_REQUIRE(name, T);                                                                                 \
    ulpgate::run_broadcast({{#name, site},                                                                    \
                            ulpgate::element_type<T>,                                                         \
                            dstLocal.view(),                                                                  \
                            srcLocal.view(),                                                                  \
                            dstShape,                                                                         \
                            srcShape,                                                                         \
                            dim,                                                                              \
                            axis,                                                                             \
                            &sharedTmpBuffer.view()});                                                        \
  }

ULPGATE_BROADCAST(Broadcast)
ULPGATE_BROADCAST(BroadCast)

template <typename T>
void run_progression(const ulpgate::caller& from, ulpgate::api function, const ulpgate::lane_choice& lanes,
                     const ulpgate::operand& result, const PrimT<T> first, const PrimT<T> difference) {
  ulpgate::run_progression({from,
                            ulpgate::kind_for<T>(function),
                            lanes,
                            result,
                            2,
                            {ulpgate::scalar_operand(&first), ulpgate::scalar_operand(&difference)}});
}

#define ULPGATE_PROGRESSION(name)                                                                                     \
  template <typename T>                                                                                               \
  void name(const LocalTensor<T>& dst, const PrimT<T> firstValue, const PrimT<T> diffValue, const std::int32_t count, \
            ULPGATE_SITE) {                                                                                           \
    ULPGATE_REQUIRE(name, T);                                                                                         \
    run_progression<T>({#name, site}, ulpgate::api::name, ulpgate::by_count(count), {dst.view()}, firstValue,         \
                       diffValue);                                                                                    \
  }

ULPGATE_PROGRESSION(Arange)
ULPGATE_PROGRESSION(ArithProgression)

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const PrimT<T> firstValue, std::uint32_t count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(CreateVecIndex, T);
  run_progression<T>({"CreateVecIndex", site}, ulpgate::api::CreateVecIndex, ulpgate::by_count(count), {dst.view()},
                     firstValue, 1);
}

template <typename T, typename Mask>
void CreateVecIndex(const LocalTensor<T>& dst, const PrimT<T> firstValue, const Mask& mask, std::uint8_t repeatTime,
                    std::uint16_t dstBlkStride, std::uint8_t dstRepStride, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(CreateVecIndex, T, Mask);
  run_progression<T>({"CreateVecIndex", site}, ulpgate::api::CreateVecIndex, ulpgate::by_mask(mask, repeatTime),
                     {dst.view(), dstBlkStride, dstRepStride}, firstValue, 1);
}

ULPGATE_ADDRESSABLE(Copy)
ULPGATE_ADDRESSABLE(Brcb)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
