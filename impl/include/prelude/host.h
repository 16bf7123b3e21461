// All that an operator's host code is built against. Each of the vendor's host headers leads here.
#pragma once

// The vendor's headers bring these in, and operators rely on it.
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <unordered_map>

#include "framework/base_math.h"
#include "framework/logging.h"
#include "framework/op_def.h"
#include "framework/template_keys.h"
#include "framework/tiling_fields.h"
#include "impl/numeric/float16.h"
#include "tiling/tiling_api.h"

using errno_t = int;
constexpr errno_t EOK = 0;

inline errno_t memset_s(void* to, std::size_t capacity, int value, std::size_t count) {
  if (count > capacity) return ERANGE;
  std::memset(to, value, count);
  return EOK;
}

inline errno_t memcpy_s(void* to, std::size_t capacity, const void* from, std::size_t count) {
  if (count > capacity) return ERANGE;
  std::memcpy(to, from, count);
  return EOK;
}

namespace Ops::Base {

using fp16_t = ulpgate::half;
using ulpgate::bfloat16;

template <class Context>
std::uint32_t GetAivCoreNum(Context* /*context*/) {
  return ulpgate::tiling_platform().cores;
}
template <class Context>
std::uint32_t GetUbSize(Context* /*context*/) {
  return ulpgate::tiling_platform().ub_bytes;
}
template <class Context>
bool IsRegbaseSocVersion(Context* /*context*/) {
  return ulpgate::tiling_platform().is_regbase;
}

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape one{1};
  return shape.IsScalar() ? one : shape;  // NOLINT(bugprone-return-const-ref-from-parameter): the vendor's signature.
}

// Every shape is known here.
inline bool IsUnknownRank(const gert::Shape& /*shape*/) { return false; }
inline bool IsUnknownShape(const gert::Shape& /*shape*/) { return false; }
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
inline std::string ToString(const gert::Shape& shape) {
  std::string text;
  for (std::size_t axis = 0; axis < shape.GetDimNum(); ++axis)
    text += (axis == 0 ? "" : ", ") + std::to_string(shape[axis]);
  return "[" + text + "]";
}

inline bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* joint) {
  if (a->GetDimNum() < b->GetDimNum()) std::swap(a, b);
  gert::Shape result = *a;
  for (std::size_t axis = 0, offset = a->GetDimNum() - b->GetDimNum(); axis < b->GetDimNum(); ++axis) {
    std::int64_t& dim = result[offset + axis];
    if (dim != 1 && (*b)[axis] != 1 && dim != (*b)[axis]) return false;
    if (dim == 1) dim = (*b)[axis];
  }
  *joint = result;
  return true;
}

inline bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* joint) {
  *joint = {};
  return std::all_of(shapes.begin(), shapes.end(),
                     [&](const gert::Shape* next) { return BroadcastShape(joint, next, joint); });
}

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  for (gert::Tensor& output : context->outputs) output.shape = context->inputs.at(0).shape;
  return ge::GRAPH_SUCCESS;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return BroadcastShape(context->GetInputShape(0), context->GetInputShape(1), context->GetOutputShape(0))
             ? ge::GRAPH_SUCCESS
             : ge::GRAPH_FAILED;
}

}  // namespace Ops::Base

// Each of the vendor's repositories has these two in a namespace of its own.
#define ULPGATE_TILING_UTILITIES(Repository) \
  namespace Ops::Repository::OpTiling {      \
  using Base::EnsureNotScalar;               \
  using Base::IsRegbaseSocVersion;           \
  }
ULPGATE_TILING_UTILITIES(Math)
ULPGATE_TILING_UTILITIES(NN)
ULPGATE_TILING_UTILITIES(Cv)
ULPGATE_TILING_UTILITIES(Transformer)
