// What the expressions of ulpgate.toml can name, in the host code that is generated from it.
#pragma once

#include "framework/described_call.h"
#include "prelude/host.h"

namespace ulpgate::described {

using number = std::int64_t;

inline number size(const gert::Tensor& tensor) { return tensor.GetShapeSize(); }
inline number bytes(const gert::Tensor& tensor) { return static_cast<number>(tensor.GetSize()); }
inline number rank(const gert::Tensor& tensor) { return static_cast<number>(tensor.shape.GetDimNum()); }
inline number dim(const gert::Tensor& tensor, number axis) {
  return tensor.shape.GetDim(axis < 0 ? axis + rank(tensor) : axis);
}
inline number columns(const gert::Tensor& tensor) { return rank(tensor) == 0 ? 1 : dim(tensor, -1); }
inline number rows(const gert::Tensor& tensor) {
  number product = 1;
  for (number axis = 0; axis + 1 < rank(tensor); ++axis) product *= dim(tensor, axis);
  return product;
}

inline number ceil_div(number value, number divisor) { return (value + divisor - 1) / divisor; }
inline number align_up(number value, number unit) { return ceil_div(value, unit) * unit; }
inline number min(number a, number b) { return b < a ? b : a; }
inline number max(number a, number b) { return a < b ? b : a; }

// An axis of a described shape. A tensor stands for all of its axes but the last, if more follow.
inline void append(gert::Shape& shape, number extent, bool /*is_last*/) { shape.AppendDim(extent); }
inline void append(gert::Shape& shape, const gert::Tensor& like, bool is_last) {
  for (number axis = 0; axis < rank(like) - (is_last ? 0 : 1); ++axis) shape.AppendDim(dim(like, axis));
}

inline platform_ascendc::PlatformAscendC& platform() {
  return *platform_ascendc::PlatformAscendCManager::GetInstance();
}

inline number unified_buffer_bytes() {
  std::uint64_t found = 0;
  platform().GetCoreMemSize(platform_ascendc::CoreMemType::UB, found);
  return static_cast<number>(found);
}

}  // namespace ulpgate::described
