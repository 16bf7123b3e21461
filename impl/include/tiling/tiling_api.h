// The host functions that size temporary buffers. Sizes are in bytes, and maxValue comes first.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "framework/graph_types.h"
#include "framework/platform.h"
#include "impl/ops/high_level.h"

// An operator's host code serves every chip. A program that names its architecture asks for that one.
#ifdef __NPU_ARCH__
#include "ascendc/target.h"
#define ULPGATE_TILING_NAMESPACE ULPGATE_ARCH_NAMESPACE
#define ULPGATE_TILED_LIBRARY ulpgate::target.library
#else
#define ULPGATE_TILING_NAMESPACE any_arch
#define ULPGATE_TILED_LIBRARY \
  (ulpgate::tiling_platform().is_regbase ? ulpgate::workplace::registers : ulpgate::workplace::memory)
#endif

namespace ulpgate {

inline void hand_over(scratch_sizes sizes, std::uint32_t& largest, std::uint32_t& smallest) {
  largest = sizes.largest;
  smallest = sizes.smallest;
}

}  // namespace ulpgate

namespace AscendC {
inline namespace ULPGATE_TILING_NAMESPACE {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

#define ULPGATE_MATH_SIZES(name, ...)                                                                              \
  inline void Get##name##MaxMinTmpSize(const ge::Shape& srcShape, std::uint32_t typeSize, bool isReuseSource,      \
                                       std::uint32_t& maxValue, std::uint32_t& minValue) {                         \
    ulpgate::hand_over(                                                                                            \
        ulpgate::math_scratch(ulpgate::recipes::name, srcShape.GetShapeSize(), typeSize, isReuseSource), maxValue, \
        minValue);                                                                                                 \
  }                                                                                                                \
  inline void Get##name##TmpBufferFactorSize(std::uint32_t typeSize, std::uint32_t& maxLiveNodeCount,              \
                                             std::uint32_t& extraBuf) {                                            \
    maxLiveNodeCount = ulpgate::math_scratch_factor(ulpgate::recipes::name, typeSize, false);                      \
    extraBuf = 0;                                                                                                  \
  }

ULPGATE_FOR_EACH_USUAL_MATH_FUNCTION(ULPGATE_MATH_SIZES)
ULPGATE_MATH_SIZES(Tanh, )

inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& srcShape,
                                  std::uint32_t typeSize, bool /*isReuseSource*/, std::uint32_t& maxValue,
                                  std::uint32_t& minValue) {
  ulpgate::hand_over(
      ulpgate::round_scratch(static_cast<int>(platform.GetCurNpuArch()), srcShape.GetShapeSize(), typeSize), maxValue,
      minValue);
}

inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC& platform, std::uint32_t typeSize,
                                        std::uint32_t& maxLiveNodeCount, std::uint32_t& extraBuf) {
  maxLiveNodeCount = ulpgate::round_scratch_factor(static_cast<int>(platform.GetCurNpuArch()), typeSize);
  extraBuf = 0;
}

inline std::uint32_t GetGeluMaxTmpSize(const ge::Shape& srcShape, std::uint32_t /*typeSize*/) {
  return ulpgate::gelu_scratch(srcShape.GetShapeSize()).largest;
}

inline std::uint32_t GetGeluMinTmpSize(const ge::Shape& srcShape, std::uint32_t /*typeSize*/) {
  return ulpgate::gelu_scratch(srcShape.GetShapeSize()).smallest;
}

inline void GetGeluMaxMinTmpSize(const ge::Shape& srcShape, std::uint32_t /*typeSize*/, std::uint32_t& maxValue,
                                 std::uint32_t& minValue) {
  ulpgate::hand_over(ulpgate::gelu_scratch(srcShape.GetShapeSize()), maxValue, minValue);
}

inline void GetSiluTmpSize(const ge::Shape& srcShape, std::uint32_t typeSize, bool isReuseSource,
                           std::uint32_t& maxValue, std::uint32_t& minValue) {
  ulpgate::hand_over(ulpgate::math_scratch(ulpgate::recipes::Silu, srcShape.GetShapeSize(), typeSize, isReuseSource),
                     maxValue, minValue);
}

inline void GetArangeMaxMinTmpSize(std::uint32_t& maxValue, std::uint32_t& minValue) { maxValue = minValue = 0; }

inline void GetArithProgressionMaxMinTmpSize(std::uint32_t& maxValue, std::uint32_t& minValue) {
  GetArangeMaxMinTmpSize(maxValue, minValue);
}

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC& platform, const ge::Shape& srcShape,
                                      const ge::Shape& dstShape, std::uint32_t typeSize, bool /*isReuseSource*/,
                                      std::uint32_t& maxValue, std::uint32_t& minValue) {
  const std::int64_t columns = dstShape.GetDim(dstShape.GetDimNum() - 1);
  ulpgate::hand_over(ulpgate::broadcast_scratch(static_cast<int>(platform.GetCurNpuArch()),
                                                {srcShape.GetShapeSize(), srcShape.GetDim(srcShape.GetDimNum() - 1),
                                                 dstShape.GetShapeSize() / columns, columns},
                                                typeSize),
                     maxValue, minValue);
}

inline void GetClampMaxMinTmpSize(const ge::Shape& srcShape, std::uint32_t typeSize, bool /*isReuseSource*/,
                                  std::uint32_t& maxValue, std::uint32_t& minValue) {
  ulpgate::hand_over(ulpgate::clamp_scratch(srcShape.GetShapeSize(), typeSize), maxValue, minValue);
}

inline void GetClampTmpBufferFactorSize(std::uint32_t /*typeSize*/, std::uint32_t& maxLiveNodeCount,
                                        std::uint32_t& extraBuf) {
  maxLiveNodeCount = 1;
  extraBuf = 0;
}

inline void GetWelfordUpdateMaxMinTmpSize(const ge::Shape& srcShape, std::uint32_t typeSizeT,
                                          std::uint32_t /*typeSizeU*/, bool isReuseSource, bool /*isInplace*/,
                                          std::uint32_t& maxValue, std::uint32_t& minValue) {
  if (ULPGATE_TILED_LIBRARY == ulpgate::workplace::memory && srcShape.GetDimNum() != 2) {
    throw std::invalid_argument("GetWelfordUpdateMaxMinTmpSize: the shape must be [rnLength, abLength]");
  }
  ulpgate::hand_over(
      ulpgate::welford_update_scratch(ULPGATE_TILED_LIBRARY, srcShape.GetShapeSize(), typeSizeT, isReuseSource),
      maxValue, minValue);
}

// The vendor's function leaves the sizes unset where this one throws.
inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& srcShape, std::uint32_t /*typeSize*/,
                                            bool /*isReuseSource*/, std::uint32_t& maxValue, std::uint32_t& minValue) {
  const std::int64_t length = srcShape.GetDim(srcShape.GetDimNum() - 1);
  if (ULPGATE_TILED_LIBRARY == ulpgate::workplace::memory && (srcShape.GetDimNum() != 1 || length % 8 != 0)) {
    throw std::invalid_argument("GetWelfordFinalizeMaxMinTmpSize: the shape must be [abLength], a multiple of 8");
  }
  ulpgate::hand_over(ulpgate::welford_finalize_scratch(ULPGATE_TILED_LIBRARY, length), maxValue, minValue);
}

}  // namespace ULPGATE_TILING_NAMESPACE
}  // namespace AscendC
