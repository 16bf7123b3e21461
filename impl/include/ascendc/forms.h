// How a basic function is told its lanes and strides: by a count, or by a mask and repeats.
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

// For a result of type T, from operands of type U.
template <class T, class U = T>
constexpr call_kind kind_for(api function, algorithm algo = algorithm::intrinsic) {
  return {function, element_type<T>, element_type<U>, call_form::count, algo};
}

constexpr lane_choice by_count(std::int64_t count) { return {call_form::count, count}; }

template <bool isSetMask = true, class Mask>
constexpr lane_choice by_mask(const Mask& mask, std::int64_t repeats) {
  lane_choice lanes{form_of<Mask>};
  lanes.repeats = repeats;
  lanes.set_mask = isSetMask;
  if constexpr (form_of<Mask> == call_form::bit_mask) {
    lanes.bits = mask;
  } else {
    lanes.count = static_cast<std::int64_t>(mask);
  }
  return lanes;
}

template <class T>
constexpr call_kind comparison_for(const lane_choice& lanes, CMPMODE mode) {
  call_kind kind = kind_for<T>(api::Compare);
  kind.form = lanes.form;
  kind.comparison = mode;
  return kind;
}

constexpr lane_choice by_mask_register(std::int64_t repeats) { return by_mask<false>(0, repeats); }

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
