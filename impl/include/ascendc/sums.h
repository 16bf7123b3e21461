// Sums of pairs, blocks, repeats and whole tensors, under their old and new names.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

enum class ReduceType : std::uint8_t { SUM };

#define ULPGATE_GROUP_SUM_FORM(name, parameters, group, form, lane_parameters)                                 \
  template <ULPGATE_UNWRAP parameters, bool isSetMask = true>                                                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ULPGATE_UNWRAP lane_parameters,              \
            const std::int32_t dstRepStride, const std::int32_t srcBlkStride, const std::int32_t srcRepStride, \
            ULPGATE_SITE) {                                                                                    \
    ULPGATE_REQUIRE_AS(name, ReduceSum, PrimT<T>, form);                                                       \
    ulpgate::run_group_sums({{#name, site},                                                                    \
                             ULPGATE_PLAIN_KIND(ReduceSum),                                                    \
                             ulpgate::by_mask(mask, repeatTime, isSetMask),                                    \
                             {dst.view(), 1, dstRepStride},                                                    \
                             1,                                                                                \
                             {{src.view(), srcBlkStride, srcRepStride}}},                                      \
                            ulpgate::sum_group::group);                                                        \
  }

#define ULPGATE_MASK_FIRST(name, parameters, group)                                \
  ULPGATE_GROUP_SUM_FORM(name, parameters, group, continuous_mask,                 \
                         (const std::int32_t mask, const std::int32_t repeatTime)) \
  ULPGATE_GROUP_SUM_FORM(name, parameters, group, bit_mask, (const std::uint64_t mask[], const std::int32_t repeatTime))
#define ULPGATE_REPEATS_FIRST(name, group)                                         \
  ULPGATE_GROUP_SUM_FORM(name, (typename T), group, continuous_mask,               \
                         (const std::int32_t repeatTime, const std::int32_t mask)) \
  ULPGATE_GROUP_SUM_FORM(name, (typename T), group, bit_mask,                      \
                         (const std::int32_t repeatTime, const std::uint64_t mask[]))

ULPGATE_REPEATS_FIRST(PairReduceSum, pair)
ULPGATE_REPEATS_FIRST(BlockReduceSum, block)
ULPGATE_MASK_FIRST(WholeReduceSum, (typename T), repeat)
ULPGATE_MASK_FIRST(ReducePairElem, (ReduceType reduceType, typename T, typename U = T), pair)
ULPGATE_MASK_FIRST(ReduceDataBlock, (ReduceType reduceType, typename T, typename U = T), block)
ULPGATE_MASK_FIRST(ReduceRepeat, (ReduceType reduceType, typename T, typename U = T), repeat)

#define ULPGATE_TOTAL_SUM(form, lane_parameters, lanes, source_stride)                                        \
  template <typename T, bool isSetMask = true>                                                                \
  void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer, \
                 ULPGATE_UNWRAP lane_parameters, ULPGATE_SITE) {                                              \
    ULPGATE_CHECK_TYPE(ReduceSum, form);                                                                      \
    ulpgate::run_total_sum({{"ReduceSum", site},                                                              \
                            ULPGATE_PLAIN_KIND(ReduceSum),                                                    \
                            lanes,                                                                            \
                            {dst.view()},                                                                     \
                            2,                                                                                \
                            {{src.view(), 1, source_stride}, {sharedTmpBuffer.view()}}});                     \
  }

ULPGATE_TOTAL_SUM(count, (const std::int32_t count), ulpgate::by_count(count), ulpgate::blocks_per_repeat)
ULPGATE_TOTAL_SUM(continuous_mask,
                  (const std::int32_t mask, const std::int32_t repeatTime, const std::int32_t srcRepStride),
                  ulpgate::by_mask(mask, repeatTime, true), srcRepStride)
ULPGATE_TOTAL_SUM(bit_mask,
                  (const std::uint64_t mask[], const std::int32_t repeatTime, const std::int32_t srcRepStride),
                  ulpgate::by_mask(mask, repeatTime, true), srcRepStride)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
