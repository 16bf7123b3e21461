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

template <ReduceType reduceType, typename T, typename U = T, bool isSetMask = true, typename Mask>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask,
                    const std::int32_t repeatTime, const std::int32_t dstRepStride, const std::int32_t srcBlkStride,
                    const std::int32_t srcRepStride, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(ReducePairElem, T, Mask);
  static_assert(reduceType == ReduceType::SUM, "pairs can only be summed");
  ulpgate::run_group_reduction({{"ReducePairElem", site},
                                ulpgate::kind_for<T>(ulpgate::api::ReduceSum),
                                ulpgate::by_mask<isSetMask>(mask, repeatTime),
                                {dst.view(), 1, dstRepStride},
                                1,
                                {{src.view(), srcBlkStride, srcRepStride}}},
                               ulpgate::lane_grouping::pair, ReduceOrder::ORDER_ONLY_VALUE);
}

template <ReduceType reduceType, typename T, typename U = T, bool isSetMask = true, typename Mask>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask,
                     const std::int32_t repeatTime, const std::int32_t dstRepStride, const std::int32_t srcBlkStride,
                     const std::int32_t srcRepStride, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(ReduceDataBlock, T, Mask);
  ulpgate::run_group_reduction({{"ReduceDataBlock", site},
                                ulpgate::kind_for<T>(function_of(reduceType)),
                                ulpgate::by_mask<isSetMask>(mask, repeatTime),
                                {dst.view(), 1, dstRepStride},
                                1,
                                {{src.view(), srcBlkStride, srcRepStride}}},
                               ulpgate::lane_grouping::block, ReduceOrder::ORDER_ONLY_VALUE);
}

template <typename Result, typename Source, typename Mask>
constexpr bool reduces_repeats(ulpgate::api function) {
  using ulpgate::dtype;
  constexpr dtype result = ulpgate::element_type<Result>, source = ulpgate::element_type<Source>;
  if (result == source) return ulpgate::offers<Source>(function, ulpgate::form_of<Mask>);
  return function == ulpgate::api::ReduceSum && ulpgate::target.widens_short_sums &&
         ((source == dtype::i16 && result == dtype::i32) || (source == dtype::u16 && result == dtype::u32));
}

template <ReduceType reduceType, typename T, typename U = T, bool isSetMask = true, typename Mask>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Mask& mask, const std::int32_t repeatTime,
                  const std::int32_t dstRepStride, const std::int32_t srcBlkStride, const std::int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ULPGATE_SITE) {
  ULPGATE_REQUIRE_THAT((reduces_repeats<T, U, Mask>(function_of(reduceType))), U, "ReduceRepeat of ",
                       " into this type");
  ulpgate::run_group_reduction({{"ReduceRepeat", site},
                                {function_of(reduceType), ulpgate::element_type<T>, ulpgate::element_type<U>},
                                ulpgate::by_mask<isSetMask>(mask, repeatTime),
                                {dst.view(), 1, dstRepStride},
                                1,
                                {{src.view(), srcBlkStride, srcRepStride}}},
                               ulpgate::lane_grouping::repeat, order);
}

// The older names of the first two take the repeats before the mask.
#define ULPGATE_GROUP_REDUCTION(name, function, group)                                                             \
  template <typename T, bool isSetMask = true, typename Mask>                                                      \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const std::int32_t repeatTime, const Mask& mask, \
            const std::int32_t dstRepStride, const std::int32_t srcBlkStride, const std::int32_t srcRepStride,     \
            ULPGATE_SITE) {                                                                                        \
    ULPGATE_REQUIRE_MASKED(name, T, Mask);                                                                         \
    ulpgate::run_group_reduction({{#name, site},                                                                   \
                                  ulpgate::kind_for<T>(ulpgate::api::function),                                    \
                                  ulpgate::by_mask<isSetMask>(mask, repeatTime),                                   \
                                  {dst.view(), 1, dstRepStride},                                                   \
                                  1,                                                                               \
                                  {{src.view(), srcBlkStride, srcRepStride}}},                                     \
                                 ulpgate::lane_grouping::group, ReduceOrder::ORDER_ONLY_VALUE);                    \
  }                                                                                                                \
  ULPGATE_ADDRESSABLE(name)

ULPGATE_GROUP_REDUCTION(PairReduceSum, ReduceSum, pair)
ULPGATE_GROUP_REDUCTION(BlockReduceSum, ReduceSum, block)
ULPGATE_GROUP_REDUCTION(BlockReduceMax, ReduceMax, block)
ULPGATE_GROUP_REDUCTION(BlockReduceMin, ReduceMin, block)

#define ULPGATE_EXTREME_OF_REPEATS(name)                                                                           \
  template <typename T, bool isSetMask = true, typename Mask>                                                      \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask, const std::int32_t repeatTime, \
            const std::int32_t dstRepStride, const std::int32_t srcBlkStride, const std::int32_t srcRepStride,     \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ULPGATE_SITE) {                                    \
    ULPGATE_REQUIRE_MASKED(name, T, Mask);                                                                         \
    ulpgate::run_group_reduction({{#name, site},                                                                   \
                                  ulpgate::kind_for<T>(ulpgate::api::name),                                        \
                                  ulpgate::by_mask<isSetMask>(mask, repeatTime),                                   \
                                  {dst.view(), 1, dstRepStride},                                                   \
                                  1,                                                                               \
                                  {{src.view(), srcBlkStride, srcRepStride}}},                                     \
                                 ulpgate::lane_grouping::repeat, order);                                           \
  }                                                                                                                \
  ULPGATE_ADDRESSABLE(name)

ULPGATE_EXTREME_OF_REPEATS(WholeReduceMax)
ULPGATE_EXTREME_OF_REPEATS(WholeReduceMin)

template <typename T, bool isSetMask = true, typename U = T, typename Mask>
void WholeReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, const Mask& mask,
                    const std::int32_t repeatTime, const std::int32_t dstRepStride, const std::int32_t srcBlkStride,
                    const std::int32_t srcRepStride, ULPGATE_SITE) {
  ULPGATE_REQUIRE_THAT((reduces_repeats<U, T, Mask>(ulpgate::api::ReduceSum)), T, "WholeReduceSum of ",
                       " into this type");
  ulpgate::run_group_reduction({{"WholeReduceSum", site},
                                {ulpgate::api::ReduceSum, ulpgate::element_type<U>, ulpgate::element_type<T>},
                                ulpgate::by_mask<isSetMask>(mask, repeatTime),
                                {dst.view(), 1, dstRepStride},
                                1,
                                {{src.view(), srcBlkStride, srcRepStride}}},
                               ulpgate::lane_grouping::repeat, ReduceOrder::ORDER_ONLY_VALUE);
}
ULPGATE_ADDRESSABLE(WholeReduceSum)

template <typename T, bool isSetMask = true, typename U = T>
void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, const std::int32_t repeatTime,
                     const std::int32_t mask, const std::int32_t /*dstBlkStride*/, const std::int32_t srcBlkStride,
                     const std::int32_t dstRepStride, const std::int32_t srcRepStride, ULPGATE_SITE) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, site);
}

template <typename T>
ulpgate::vector_call total_reduction(const ulpgate::caller& from, ulpgate::api function, ulpgate::lane_choice lanes,
                                     const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,
                                     std::int64_t srcRepStride = ulpgate::blocks_per_repeat) {
  lanes.most_repeats = INT32_MAX;
  return {from, ulpgate::kind_for<T>(function), lanes, {dst.view()}, 2, {{src.view(), 1, srcRepStride}, {work.view()}}};
}

#define ULPGATE_TOTAL_EXTREME(name)                                                                                  \
  template <typename T, bool isSetMask = true>                                                                       \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,             \
            const std::int32_t count, bool calIndex = false, ULPGATE_SITE) {                                         \
    ULPGATE_REQUIRE(name, T);                                                                                        \
    ulpgate::run_total_reduction(                                                                                    \
        total_reduction({#name, site}, ulpgate::api::name, ulpgate::by_count(count), dst, src, sharedTmpBuffer),     \
        calIndex);                                                                                                   \
  }                                                                                                                  \
  template <typename T, bool isSetMask = true, typename Mask>                                                        \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,             \
            const Mask& mask, const std::int32_t repeatTime, const std::int32_t srcRepStride, bool calIndex = false, \
            ULPGATE_SITE) {                                                                                          \
    ULPGATE_REQUIRE_MASKED(name, T, Mask);                                                                           \
    ulpgate::run_total_reduction(                                                                                    \
        total_reduction({#name, site}, ulpgate::api::name, ulpgate::by_mask(mask, repeatTime), dst, src,             \
                        sharedTmpBuffer, srcRepStride),                                                              \
        calIndex);                                                                                                   \
  }                                                                                                                  \
  ULPGATE_ADDRESSABLE(name)

ULPGATE_TOTAL_EXTREME(ReduceMax)
ULPGATE_TOTAL_EXTREME(ReduceMin)

template <typename T>
constexpr bool has_total = ulpgate::target.totals_32_bit_integers ||
                           !ulpgate::type_set{ulpgate::dtype::i32, ulpgate::dtype::u32}.has(ulpgate::element_type<T>);

// Without isSetMask, 2201 takes the count from the mask register.
template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               const std::int32_t count, ULPGATE_SITE) {
  ULPGATE_REQUIRE(ReduceSum, T);
  ULPGATE_REQUIRE_THAT(has_total<T>, T, "ReduceSum of ", "");
  const bool reads_register =
      !isSetMask && ulpgate::target.sums == ulpgate::sum_order::repeats_in_sequence && count != 0;
  const ulpgate::lane_choice lanes = reads_register ? ulpgate::by_mask_register(1) : ulpgate::by_count(count);
  ulpgate::run_total_reduction(
      total_reduction({"ReduceSum", site}, ulpgate::api::ReduceSum, lanes, dst, src, sharedTmpBuffer));
}

template <typename T, bool isSetMask = true, typename Mask>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               const Mask& mask, const std::int32_t repeatTime, const std::int32_t srcRepStride, ULPGATE_SITE) {
  ULPGATE_REQUIRE_MASKED(ReduceSum, T, Mask);
  ULPGATE_REQUIRE_THAT(has_total<T>, T, "ReduceSum of ", "");
  ulpgate::run_total_reduction(total_reduction({"ReduceSum", site}, ulpgate::api::ReduceSum,
                                               ulpgate::by_mask(mask, repeatTime), dst, src, sharedTmpBuffer,
                                               srcRepStride));
}
ULPGATE_ADDRESSABLE(ReduceSum)

// The result of the last ReduceSum with a count. The older form gives its bits.
template <typename T>
T GetReduceRepeatSumSpr(ULPGATE_SITE) {
  using Summed = std::conditional_t<std::is_integral_v<T>, float, T>;
  ULPGATE_REQUIRE(GetReduceRepeatSumSpr, Summed);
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

// An element, or a word that takes the bits of one.
template <typename T, typename Word>
constexpr bool holds_bits_of = std::is_same_v<Word, T> || std::is_same_v<Word, std::uint32_t>;

// The extreme of all repeats of the last ReduceRepeat, or the result of ReduceMax or ReduceMin. The index is an
// integer's bits, whatever T is.
#define ULPGATE_LAST_EXTREME(name)                                                                                 \
  template <typename Given = void, typename Word>                                                                  \
  void name(Word& maxMinValue, Word& maxMinIndex, ULPGATE_SITE) {                                                  \
    using T = std::conditional_t<std::is_void_v<Given>, Word, Given>;                                              \
    static_assert(holds_bits_of<T, Word>);                                                                         \
    ULPGATE_REQUIRE(name, T);                                                                                      \
    ULPGATE_REQUIRE_FEATURE(ulpgate::target.reports_extreme_with_index || sizeof(T) == 0, #name " with an index"); \
    const ulpgate::extreme_register& kept = ulpgate::registers_of({#name, site}).extreme;                          \
    __builtin_memcpy(static_cast<void*>(&maxMinValue), &kept.value, sizeof(Word));                                 \
    __builtin_memcpy(static_cast<void*>(&maxMinIndex), &kept.index, sizeof(Word));                                 \
  }                                                                                                                \
  template <typename Given = void, typename Word>                                                                  \
  void name(Word& maxMinValue, ULPGATE_SITE) {                                                                     \
    using T = std::conditional_t<std::is_void_v<Given>, Word, Given>;                                              \
    static_assert(holds_bits_of<T, Word>);                                                                         \
    ULPGATE_REQUIRE(name, T);                                                                                      \
    ULPGATE_REQUIRE_FEATURE(ulpgate::target.reports_extreme_alone || sizeof(T) == 0, #name " without an index");   \
    __builtin_memcpy(static_cast<void*>(&maxMinValue), &ulpgate::registers_of({#name, site}).extreme.value,        \
                     sizeof(Word));                                                                                \
  }

ULPGATE_LAST_EXTREME(GetReduceRepeatMaxMinSpr)
ULPGATE_LAST_EXTREME(GetReduceMaxMinCount)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
