// The three forms of a basic function: a count, a continuous mask and a bit mask.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(std::uint16_t dstBlk, std::uint16_t srcBlk, std::uint8_t dstRep, std::uint8_t srcRep)
      : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep) {}

  std::uint16_t dstBlkStride = 1;
  std::uint16_t srcBlkStride = 1;
  std::uint8_t dstRepStride = 8;
  std::uint8_t srcRepStride = 8;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(std::uint8_t dstBlk, std::uint8_t src0Blk, std::uint8_t src1Blk, std::uint8_t dstRep,
                               std::uint8_t src0Rep, std::uint8_t src1Rep)
      : dstBlkStride(dstBlk),
        src0BlkStride(src0Blk),
        src1BlkStride(src1Blk),
        dstRepStride(dstRep),
        src0RepStride(src0Rep),
        src1RepStride(src1Rep) {}

  std::uint8_t dstBlkStride = 1;
  std::uint8_t src0BlkStride = 1;
  std::uint8_t src1BlkStride = 1;
  std::uint8_t dstRepStride = 8;
  std::uint8_t src0RepStride = 8;
  std::uint8_t src1RepStride = 8;
};

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <class T>
constexpr dtype element_type = dtype_of<AscendC::PrimT<T>>();

constexpr lane_choice by_count(std::int64_t count) { return {call_form::count, count, nullptr, 0, true}; }
constexpr lane_choice by_mask(std::uint64_t mask, std::int64_t repeats, bool set_mask) {
  return {call_form::continuous_mask, static_cast<std::int64_t>(mask), nullptr, repeats, set_mask};
}
constexpr lane_choice by_mask(const std::uint64_t* mask, std::int64_t repeats, bool set_mask) {
  return {call_form::bit_mask, 0, mask, repeats, set_mask};
}

constexpr lane_choice by_mask_register(std::int64_t repeats) { return by_mask(std::uint64_t{0}, repeats, false); }

constexpr operand first_source(const local_view& src, const AscendC::UnaryRepeatParams& strides) {
  return {src, strides.srcBlkStride, strides.srcRepStride};
}
constexpr operand first_source(const local_view& src, const AscendC::BinaryRepeatParams& strides) {
  return {src, strides.src0BlkStride, strides.src0RepStride};
}
constexpr operand second_source(const local_view& src, const AscendC::BinaryRepeatParams& strides) {
  return {src, strides.src1BlkStride, strides.src1RepStride};
}
constexpr operand scalar_operand(const void* value) { return {{}, 1, blocks_per_repeat, value}; }

// The multiply-adds read their result too: Axpy and MulAddDst as the addend, the others as a factor.
inline void run_sources(const caller& from, call_kind kind, const lane_choice& lanes, const operand& result, int count,
                        const operand& first, const operand& second) {
  kind.form = lanes.form;
  const bool adds = kind.function == api::MulAddDst || kind.function == api::Axpy;
  const bool multiplies = kind.function == api::FusedMulAdd || kind.function == api::MulAddRelu;
  run_elementwise({from,
                   kind,
                   lanes,
                   result,
                   adds || multiplies ? 3 : count,
                   {first, multiplies ? result : second, multiplies ? second : result}});
}

// With a scalar, the call has a second source.
inline void run_unary(const caller& from, const call_kind& kind, const lane_choice& lanes, const local_view& dst,
                      const local_view& src, const AscendC::UnaryRepeatParams& strides, const void* scalar = nullptr) {
  run_sources(from, kind, lanes, {dst, strides.dstBlkStride, strides.dstRepStride}, scalar != nullptr ? 2 : 1,
              first_source(src, strides), scalar_operand(scalar));
}

inline void run_binary(const caller& from, const call_kind& kind, const lane_choice& lanes, const local_view& dst,
                       const local_view& src0, const local_view& src1, const AscendC::BinaryRepeatParams& strides) {
  run_sources(from, kind, lanes, {dst, strides.dstBlkStride, strides.dstRepStride}, 2, first_source(src0, strides),
              second_source(src1, strides));
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate

#define ULPGATE_UNWRAP(...) __VA_ARGS__

// Declares the two masked overloads of `name`. `body` sees `lanes` and `repeatParams`; `check` takes the name and form.
#define ULPGATE_MASKED_FORM(name, parameters, operands, Params, check, body, form, mask_parameter)              \
  template <ULPGATE_UNWRAP parameters>                                                                          \
  void name(ULPGATE_UNWRAP operands, mask_parameter, const std::uint8_t repeatTime, const Params& repeatParams, \
            ULPGATE_SITE) {                                                                                     \
    check(name, form);                                                                                          \
    const ulpgate::lane_choice lanes = ulpgate::by_mask(mask, repeatTime, isSetMask);                           \
    ULPGATE_UNWRAP body;                                                                                        \
  }
#define ULPGATE_MASKED_FORMS(name, parameters, operands, Params, check, body)                               \
  ULPGATE_MASKED_FORM(name, parameters, operands, Params, check, body, continuous_mask, std::uint64_t mask) \
  ULPGATE_MASKED_FORM(name, parameters, operands, Params, check, body, bit_mask, const std::uint64_t mask[])

#define ULPGATE_COUNT_FORM(name, parameters, operands, Params, check, body)     \
  template <ULPGATE_UNWRAP parameters>                                          \
  void name(ULPGATE_UNWRAP operands, const std::int32_t& count, ULPGATE_SITE) { \
    check(name, count);                                                         \
    const ulpgate::lane_choice lanes = ulpgate::by_count(count);                \
    const Params repeatParams;                                                  \
    ULPGATE_UNWRAP body;                                                        \
  }

#define ULPGATE_ALL_FORMS(name, count_parameters, mask_parameters, operands, Params, check, body) \
  ULPGATE_COUNT_FORM(name, count_parameters, operands, Params, check, body)                       \
  ULPGATE_MASKED_FORMS(name, mask_parameters, operands, Params, check, body)

#define ULPGATE_CHECK_TYPE(name, form) ULPGATE_REQUIRE(name, PrimT<T>, form)

// Architectures without Config arguments accept none but the default.
#define ULPGATE_CHECK_CONFIG(name, form)                                                                               \
  ULPGATE_CHECK_TYPE(name, form);                                                                                      \
  constexpr bool offered =                                                                                             \
      ulpgate::accepts_algorithm(ulpgate::target, ulpgate::api::name, ulpgate::element_type<T>, algorithm_of(config)); \
  ULPGATE_REQUIRE_THAT(offered, PrimT<T>, #name " of ", " with this Config is not available on " ULPGATE_ARCH_TEXT)

#define ULPGATE_KIND(name, algo) \
  { ulpgate::api::name, ulpgate::element_type<T>, ulpgate::element_type<T>, ulpgate::call_form::count, algo }
#define ULPGATE_PLAIN_KIND(name) ULPGATE_KIND(name, ulpgate::algorithm::intrinsic)

// The vendor's XAlgo, XConfig and default, with the algorithm that each enumerator stands for, in order.
#define ULPGATE_CONFIG(name, default_name, enumerators, algorithms)       \
  enum class name##Algo{ULPGATE_UNWRAP enumerators};                      \
  struct name##Config {                                                   \
    name##Algo algo = name##Algo::INTRINSIC;                              \
  };                                                                      \
  inline constexpr name##Config default_name{};                           \
  constexpr ulpgate::algorithm algorithm_of(const name##Config& config) { \
    using a = ulpgate::algorithm;                                         \
    constexpr a in_order[] = {ULPGATE_UNWRAP algorithms};                 \
    return in_order[static_cast<int>(config.algo)];                       \
  }
