// Sums, maxima and minima of pairs, blocks, repeats and whole tensors, under their old and new names.
#pragma once

#include "ascendc/forms.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

enum class ReduceType : std::uint8_t { SUM, MAX, MIN };
using ulpgate::ReduceOrder;

constexpr ulpgate::api function_of(ReduceType type) {
  return type == ReduceType::SUM   ? ulpgate::api::ReduceSum
         : type == ReduceType::MAX ? ulpgate::api::ReduceMax
                                   : ulpgate::api::ReduceMin;
}

#define ULPGATE_REDUCTION_KIND(type) \
  { function_of(type), ulpgate::element_type<T>, ulpgate::element_type<T> }

#define ULPGATE_GROUP_FORM(name, type, parameters, group, form, lane_parameters)                               \
  template <ULPGATE_UNWRAP parameters, bool isSetMask = true>                                                  \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ULPGATE_UNWRAP lane_parameters,              \
            const std::int32_t dstRepStride, const std::int32_t srcBlkStride, const std::int32_t srcRepStride, \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ULPGATE_SITE) {                                \
    constexpr bool of_repeats = ulpgate::lane_grouping::group == ulpgate::lane_grouping::repeat;               \
    ULPGATE_REQUIRE_ROW(name, of_repeats ? function_of(type) : ulpgate::api::ReduceDataBlock, PrimT<T>, form); \
    static_assert(ulpgate::lane_grouping::group != ulpgate::lane_grouping::pair || (type) == ReduceType::SUM,  \
                  "pairs can only be summed");                                                                 \
    ulpgate::run_group_reduction({{#name, site},                                                               \
                                  ULPGATE_REDUCTION_KIND(type),                                                \
                                  ulpgate::by_mask(mask, repeatTime, isSetMask),                               \
                                  {dst.view(), 1, dstRepStride},                                               \
                                  1,                                                                           \
                                  {{src.view(), srcBlkStride, srcRepStride}}},                                 \
                                 ulpgate::lane_grouping::group, order);                                        \
  }

#define ULPGATE_MASK_FIRST(name, type, parameters, group)                      \
  ULPGATE_GROUP_FORM(name, type, parameters, group, continuous_mask,           \
                     (const std::int32_t mask, const std::int32_t repeatTime)) \
  ULPGATE_GROUP_FORM(name, type, parameters, group, bit_mask,                  \
                     (const std::uint64_t mask[], const std::int32_t repeatTime))
#define ULPGATE_REPEATS_FIRST(name, type, group)                               \
  ULPGATE_GROUP_FORM(name, type, (typename T), group, continuous_mask,         \
                     (const std::int32_t repeatTime, const std::int32_t mask)) \
  ULPGATE_GROUP_FORM(name, type, (typename T), group, bit_mask,                \
                     (const std::int32_t repeatTime, const std::uint64_t mask[]))

ULPGATE_REPEATS_FIRST(PairReduceSum, ReduceType::SUM, pair)
ULPGATE_MASK_FIRST(ReducePairElem, reduceType, (ReduceType reduceType, typename T, typename U = T), pair)
ULPGATE_MASK_FIRST(ReduceDataBlock, reduceType, (ReduceType reduceType, typename T, typename U = T), block)
ULPGATE_MASK_FIRST(ReduceRepeat, reduceType, (ReduceType reduceType, typename T, typename U = T), repeat)

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::int32_t repeatTime,
                     const std::int32_t mask, const std::int32_t /*dstBlkStride*/, const std::int32_t srcBlkStride,
                     const std::int32_t dstRepStride, const std::int32_t srcRepStride, ULPGATE_SITE) {
  ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                 ReduceOrder::ORDER_ONLY_VALUE, site);
}

// Without isSetMask, the sum of 2201 takes its count from the mask register.
#define ULPGATE_TOTAL_FORM(name, type, form, lane_parameters, lanes, source_stride)                         \
  template <typename T, bool isSetMask = true>                                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,    \
            ULPGATE_UNWRAP lane_parameters, bool calIndex = false, ULPGATE_SITE) {                          \
    ULPGATE_CHECK_TYPE(name, form);                                                                         \
    ulpgate::lane_choice chosen = lanes;                                                                    \
    if (!isSetMask && (type) == ReduceType::SUM && ulpgate::call_form::form == ulpgate::call_form::count && \
        ulpgate::target.sums == ulpgate::sum_order::repeats_in_sequence && chosen.count != 0)               \
      chosen = ulpgate::by_mask_register(1);                                                                \
    chosen.most_repeats = INT32_MAX;                                                                        \
    ulpgate::run_total_reduction({{#name, site},                                                            \
                                  ULPGATE_REDUCTION_KIND(type),                                             \
                                  chosen,                                                                   \
                                  {dst.view()},                                                             \
                                  2,                                                                        \
                                  {{src.view(), 1, source_stride}, {sharedTmpBuffer.view()}}},              \
                                 calIndex && (type) != ReduceType::SUM);                                    \
  }

#define ULPGATE_REDUCTIONS(Name, type)                                                                             \
  ULPGATE_REPEATS_FIRST(BlockReduce##Name, type, block)                                                            \
  ULPGATE_MASK_FIRST(WholeReduce##Name, type, (typename T), repeat)                                                \
  ULPGATE_TOTAL_FORM(Reduce##Name, type, count, (const std::int32_t count), ulpgate::by_count(count),              \
                     ulpgate::blocks_per_repeat)                                                                   \
  ULPGATE_TOTAL_FORM(Reduce##Name, type, continuous_mask,                                                          \
                     (const std::int32_t mask, const std::int32_t repeatTime, const std::int32_t srcRepStride),    \
                     ulpgate::by_mask(mask, repeatTime, true), srcRepStride)                                       \
  ULPGATE_TOTAL_FORM(Reduce##Name, type, bit_mask,                                                                 \
                     (const std::uint64_t mask[], const std::int32_t repeatTime, const std::int32_t srcRepStride), \
                     ulpgate::by_mask(mask, repeatTime, true), srcRepStride)                                       \
  ULPGATE_ADDRESSABLE(BlockReduce##Name)                                                                           \
  ULPGATE_ADDRESSABLE(WholeReduce##Name)                                                                           \
  ULPGATE_ADDRESSABLE(Reduce##Name)

// The result of the last ReduceSum with a count. The older form gives its bits.
template <typename T>
T GetReduceRepeatSumSpr(ULPGATE_SITE) {
  using Summed = std::conditional_t<std::is_integral_v<T>, float, T>;
  ULPGATE_REQUIRE(GetReduceRepeatSumSpr, Summed, count);
  ULPGATE_REQUIRE_FEATURE((std::is_same_v<T, Summed> || ulpgate::target.total_reductions == ulpgate::workplace::memory),
                          "GetAccVal as an integer");
  const std::int64_t bits = ulpgate::last_sum({"GetReduceRepeatSumSpr", site}, ulpgate::element_type<Summed>);
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}
template <typename T = std::int64_t>
T GetAccVal(ULPGATE_SITE) {
  return GetReduceRepeatSumSpr<T>(site);
}

ULPGATE_REDUCTIONS(Sum, ReduceType::SUM)
ULPGATE_REDUCTIONS(Max, ReduceType::MAX)
ULPGATE_REDUCTIONS(Min, ReduceType::MIN)

ULPGATE_ADDRESSABLE(PairReduceSum)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
