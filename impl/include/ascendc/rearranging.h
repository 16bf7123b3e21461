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

#define ULPGATE_CHECK_COPY(name, form)                                                                            \
  ULPGATE_CHECK_TYPE(name, form);                                                                                 \
  static_assert(                                                                                                  \
      ulpgate::target.copies_by_count || ulpgate::call_form::form != ulpgate::call_form::count || sizeof(T) == 0, \
      "Copy with a count is not available on " ULPGATE_ARCH_TEXT)
ULPGATE_ALL_FORMS(Copy, (typename T, bool isSetMask = true), (typename T, bool isSetMask = true),
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src), CopyRepeatParams, ULPGATE_CHECK_COPY,
                  (ulpgate::run_copy({{"Copy", site},
                                      ULPGATE_PLAIN_KIND(Copy),
                                      lanes,
                                      {dst.view(), repeatParams.dstStride, repeatParams.dstRepeatSize},
                                      1,
                                      {{src.view(), repeatParams.srcStride, repeatParams.srcRepeatSize}}})))

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(std::uint16_t dstBlk, std::uint16_t dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

  std::uint16_t dstBlkStride = 1;
  std::uint16_t dstRepStride = 8;
};

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::uint8_t repeatTime,
          const BrcbRepeatParams& repeatParams, ULPGATE_SITE) {
  ULPGATE_CHECK_TYPE(Brcb, count);
  ulpgate::run_brcb({{"Brcb", site},
                     ULPGATE_PLAIN_KIND(Brcb),
                     ulpgate::by_mask_register(repeatTime),
                     {dst.view(), repeatParams.dstBlkStride, repeatParams.dstRepStride},
                     1,
                     {{src.view()}}});
}

#define ULPGATE_GATHER(form, lane_parameters, lanes, stride)                                                     \
  template <typename T>                                                                                          \
  void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<std::uint32_t>& srcOffset, \
              const std::uint32_t srcBaseOffset, ULPGATE_UNWRAP lane_parameters, ULPGATE_SITE) {                 \
    ULPGATE_CHECK_TYPE(Gather, form);                                                                            \
    ulpgate::run_gather({{"Gather", site},                                                                       \
                         ULPGATE_PLAIN_KIND(Gather),                                                             \
                         lanes,                                                                                  \
                         {dst.view(), 1, stride},                                                                \
                         2,                                                                                      \
                         {{src.view()}, {srcOffset.view()}}},                                                    \
                        srcBaseOffset);                                                                          \
  }

ULPGATE_GATHER(count, (const std::uint32_t count), ulpgate::by_count(count), ulpgate::blocks_per_repeat)
ULPGATE_GATHER(continuous_mask,
               (const std::uint64_t mask, const std::uint8_t repeatTime, const std::uint16_t dstRepStride),
               ulpgate::by_mask(mask, repeatTime, true), dstRepStride)
ULPGATE_GATHER(bit_mask, (const std::uint64_t mask[], const std::uint8_t repeatTime, const std::uint16_t dstRepStride),
               ulpgate::by_mask(mask, repeatTime, true), dstRepStride)

struct GatherMaskParams {
  constexpr GatherMaskParams() = default;
  constexpr GatherMaskParams(std::uint8_t src0Blk, std::uint16_t repeats, std::uint16_t src0Rep, std::uint8_t src1Rep)
      : src0BlockStride(src0Blk), repeatTimes(repeats), src0RepeatStride(src0Rep), src1RepeatStride(src1Rep) {}

  std::uint8_t src0BlockStride = 1;
  std::uint16_t repeatTimes = 0;
  std::uint16_t src0RepeatStride = 8;
  std::uint8_t src1RepeatStride = 8;
};

template <typename T, typename U>
ulpgate::local_view pattern_of(const LocalTensor<U>& bits) {
  constexpr std::size_t size = sizeof(PrimT<U>);
  static_assert(std::is_unsigned_v<PrimT<U>> &&
                    (ulpgate::target.pattern_has_element_size ? size == sizeof(PrimT<T>) : size == 2 || size == 4),
                "the pattern of GatherMask must be unsigned, and as wide as an element");
  return bits.view();
}

#define ULPGATE_GATHER_MASK(parameters, pattern_parameter, bits, pattern)                                            \
  template <ULPGATE_UNWRAP parameters>                                                                               \
  void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, pattern_parameter, const bool reduceMode,   \
                  const std::uint32_t mask, const GatherMaskParams& strides, std::uint64_t& rsvdCnt, ULPGATE_SITE) { \
    ULPGATE_CHECK_TYPE(GatherMask, count);                                                                           \
    rsvdCnt = ulpgate::run_gather_mask(                                                                              \
        {{"GatherMask", site},                                                                                       \
         ULPGATE_PLAIN_KIND(GatherMask),                                                                             \
         ulpgate::by_mask(mask, strides.repeatTimes, true),                                                          \
         {dst.view()},                                                                                               \
         2,                                                                                                          \
         {{src0.view(), strides.src0BlockStride, strides.src0RepeatStride}, {bits, 1, strides.src1RepeatStride}}},   \
        pattern, reduceMode);                                                                                        \
  }

ULPGATE_GATHER_MASK((typename T, typename U), const LocalTensor<U>& src1Pattern, pattern_of<T>(src1Pattern), 0)
ULPGATE_GATHER_MASK((typename T), const std::uint8_t src1Pattern, ulpgate::local_view{}, src1Pattern)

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
  ULPGATE_CHECK_TYPE(TransDataTo5HD, count);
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
  ULPGATE_CHECK_TYPE(Transpose, count);
  ulpgate::run_transpose({"Transpose", site}, dst.view(), src.view());
}

#define ULPGATE_BROADCAST(name, scratch, ...)                                                               \
  template <typename T, std::int32_t dim, std::int32_t axis, bool isReuseSource = false>                    \
  void name(const LocalTensor<T>& dstLocal, const LocalTensor<T>& srcLocal, const std::uint32_t dstShape[], \
            const std::uint32_t srcShape[], __VA_ARGS__) {                                                  \
    ULPGATE_REQUIRE_AS(name, Broadcast, PrimT<T>, count);                                                   \
    ulpgate::run_broadcast({{#name, site},                                                                  \
                            ulpgate::element_type<T>,                                                       \
                            dstLocal.view(),                                                                \
                            srcLocal.view(),                                                                \
                            dstShape,                                                                       \
                            srcShape,                                                                       \
                            dim,                                                                            \
                            axis,                                                                           \
                            scratch});                                                                      \
  }

ULPGATE_BROADCAST(Broadcast, nullptr, ULPGATE_SITE)
ULPGATE_BROADCAST(BroadCast, nullptr, ULPGATE_SITE)
ULPGATE_BROADCAST(Broadcast, &sharedTmpBuffer.view(), const LocalTensor<std::uint8_t>& sharedTmpBuffer, ULPGATE_SITE)
ULPGATE_BROADCAST(BroadCast, &sharedTmpBuffer.view(), const LocalTensor<std::uint8_t>& sharedTmpBuffer, ULPGATE_SITE)

#define ULPGATE_PROGRESSION(name, row, form, parameters, difference, lanes, result)                          \
  template <typename T>                                                                                      \
  void name(const LocalTensor<T>& dst, const PrimT<T> firstValue, ULPGATE_UNWRAP parameters, ULPGATE_SITE) { \
    ULPGATE_REQUIRE_AS(name, row, PrimT<T>, form);                                                           \
    const PrimT<T> step = difference;                                                                        \
    ulpgate::run_progression({{#name, site},                                                                 \
                              ULPGATE_PLAIN_KIND(row),                                                       \
                              lanes,                                                                         \
                              {ULPGATE_UNWRAP result},                                                       \
                              2,                                                                             \
                              {ulpgate::scalar_operand(&firstValue), ulpgate::scalar_operand(&step)}});      \
  }
#define ULPGATE_MASKED_INDEX(form, mask_parameter)                                                         \
  ULPGATE_PROGRESSION(                                                                                     \
      CreateVecIndex, CreateVecIndex, form,                                                                \
      (mask_parameter, std::uint8_t repeatTime, std::uint16_t dstBlkStride, std::uint8_t dstRepStride), 1, \
      ulpgate::by_mask(mask, repeatTime, true), (dst.view(), dstBlkStride, dstRepStride))

ULPGATE_PROGRESSION(Arange, ArithProgression, count, (const PrimT<T> diffValue, const std::int32_t count), diffValue,
                    ulpgate::by_count(count), (dst.view()))
ULPGATE_PROGRESSION(ArithProgression, ArithProgression, count, (const PrimT<T> diffValue, const std::int32_t count),
                    diffValue, ulpgate::by_count(count), (dst.view()))
ULPGATE_PROGRESSION(CreateVecIndex, CreateVecIndex, count, (std::uint32_t count), 1, ulpgate::by_count(count),
                    (dst.view()))
ULPGATE_MASKED_INDEX(continuous_mask, std::uint64_t mask)
ULPGATE_MASKED_INDEX(bit_mask, const std::uint64_t mask[])

ULPGATE_ADDRESSABLE(Copy)
ULPGATE_ADDRESSABLE(Brcb)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
