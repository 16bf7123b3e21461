// The shape that a tensor may carry. No basic function reads it.
#pragma once

#include "ascendc/declaring.h"

// Operators set it to 0 to shrink their tensors. Here a tensor's layout stays the same in every source.
#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

enum class DataFormat : std::uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct ShapeInfo {
  static constexpr int most_dimensions = 8;

  ShapeInfo() = default;
  ShapeInfo(std::uint8_t rank, const std::uint32_t sizes[], std::uint8_t originalRank,
            const std::uint32_t originalSizes[], DataFormat format, ULPGATE_SITE)
      : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format) {
    if (rank > most_dimensions || originalRank > most_dimensions)
      ulpgate::report_fault({"ShapeInfo", site}, "a shape must have at most 8 dimensions");
    for (int axis = 0; axis < rank; ++axis) shape[axis] = sizes[axis];
    for (int axis = 0; axis < originalRank; ++axis) originalShape[axis] = originalSizes[axis];
  }
  ShapeInfo(std::uint8_t rank, const std::uint32_t sizes[], DataFormat format = DataFormat::ND, ULPGATE_SITE)
      : ShapeInfo(rank, sizes, rank, sizes, format, site) {}

  std::uint8_t shapeDim = 0;
  std::uint8_t originalShapeDim = 0;
  DataFormat dataFormat = DataFormat::ND;
  std::uint32_t shape[most_dimensions] = {};
  std::uint32_t originalShape[most_dimensions] = {};
};

inline std::uint64_t GetShapeSize(const ShapeInfo& shapeInfo) {
  std::uint64_t elements = 1;
  for (int axis = 0; axis < shapeInfo.shapeDim; ++axis) elements *= shapeInfo.shape[axis];
  return elements;
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
