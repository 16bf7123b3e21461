// The host functions that size temporary buffers. Sizes are in bytes, and maxValue comes first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "ascendc/target.h"
#include "impl/ops/high_level.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(std::vector<std::int64_t> dims) : dims_(std::move(dims)) {}

  std::size_t GetDimNum() const { return dims_.size(); }
  std::int64_t GetDim(std::size_t index) const { return index < dims_.size() ? dims_[index] : 0; }
  std::vector<std::int64_t> GetDims() const { return dims_; }
  std::int64_t GetShapeSize() const {
    std::int64_t size = dims_.empty() ? 0 : 1;
    for (const std::int64_t dim : dims_) size *= dim;
    return size;
  }

 private:
  std::vector<std::int64_t> dims_;
};

}  // namespace ge

namespace ulpgate {

inline void hand_over(scratch_sizes sizes, std::uint32_t& largest, std::uint32_t& smallest) {
  largest = sizes.largest;
  smallest = sizes.smallest;
}

}  // namespace ulpgate

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void GetTruncMaxMinTmpSize(const ge::Shape& srcShape, std::uint32_t typeSize, bool /*isReuseSource*/,
                                  std::uint32_t& maxValue, std::uint32_t& minValue) {
  ulpgate::hand_over(ulpgate::trunc_scratch(srcShape.GetShapeSize(), typeSize), maxValue, minValue);
}

inline void GetTruncTmpBufferFactorSize(std::uint32_t typeSize, std::uint32_t& maxLiveNodeCount,
                                        std::uint32_t& extraBuf) {
  maxLiveNodeCount = ulpgate::trunc_scratch_factor(typeSize);
  extraBuf = 0;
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
  if (!ulpgate::target.register_based && srcShape.GetDimNum() != 2) {
    throw std::invalid_argument("GetWelfordUpdateMaxMinTmpSize: the shape must be [rnLength, abLength]");
  }
  ulpgate::hand_over(ulpgate::welford_update_scratch(ulpgate::target.register_based, srcShape.GetShapeSize(), typeSizeT,
                                                     isReuseSource),
                     maxValue, minValue);
}

// The vendor's function leaves the sizes unset where this one throws.
inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape& srcShape, std::uint32_t /*typeSize*/,
                                            bool /*isReuseSource*/, std::uint32_t& maxValue, std::uint32_t& minValue) {
  const std::int64_t length = srcShape.GetDim(srcShape.GetDimNum() - 1);
  if (!ulpgate::target.register_based && (srcShape.GetDimNum() != 1 || length % 8 != 0)) {
    throw std::invalid_argument("GetWelfordFinalizeMaxMinTmpSize: the shape must be [abLength], a multiple of 8");
  }
  ulpgate::hand_over(ulpgate::welford_finalize_scratch(ulpgate::target.register_based, length), maxValue, minValue);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
