// ge:: and gert::, as far as operators' host code uses them: types, shapes, tensors and attributes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "framework/data_types.h"

namespace ulpgate {
// Host code reads an axis that the shape does not have. On a device that gives no error, and neither does this.
void note_missing_axis();
}  // namespace ulpgate

namespace ge {

using graphStatus = std::uint32_t;
using Status = std::uint32_t;
using char_t = char;
using float32_t = float;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xffffffff;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr Status SUCCESS = GRAPH_SUCCESS;
constexpr Status FAILED = GRAPH_FAILED;
constexpr std::int64_t UNKNOWN_DIM = -1;
constexpr std::int64_t UNKNOWN_DIM_NUM = -2;

#define ULPGATE_DATA_TYPE(name, number, bits, type) DT_##name = (number),
// Host code may name the last few. No kernel of them can run.
enum DataType : std::int32_t {
  ULPGATE_FOR_EACH_DATA_TYPE(ULPGATE_DATA_TYPE) DT_STRING = 13,
  DT_COMPLEX128 = 17,
  DT_UNDEFINED = 28,
  DT_UINT1 = 30,
  DT_HIFLOAT8 = 34,
  DT_FLOAT8_E5M2,
  DT_FLOAT8_E4M3FN,
  DT_FLOAT8_E8M0,
  DT_FLOAT4_E2M1 = 40,
  DT_FLOAT4_E1M2,
  DT_MAX
};
#undef ULPGATE_DATA_TYPE

#define ULPGATE_FORMAT(name, number) FORMAT_##name = (number),
enum Format : std::int32_t { ULPGATE_FOR_EACH_FORMAT(ULPGATE_FORMAT) };
constexpr std::int32_t GetPrimaryFormat(std::int32_t format) { return format & 0xff; }
#undef ULPGATE_FORMAT

// -1 for a type that has no whole number of bytes.
inline int GetSizeByDataType(DataType wanted) {
#define ULPGATE_DATA_TYPE(name, number, bits, type) \
  if (wanted == (number)) return (bits) < 8 ? -1 : (bits) / 8;
  ULPGATE_FOR_EACH_DATA_TYPE(ULPGATE_DATA_TYPE)
#undef ULPGATE_DATA_TYPE
  return -1;
}

inline std::int64_t GetSizeInBytes(std::int64_t count, DataType type) { return count * GetSizeByDataType(type); }

struct TypeUtils {
  static bool GetDataTypeLength(DataType type, std::uint32_t& length) {
    if (GetSizeByDataType(type) > 0) length = GetSizeByDataType(type);
    return GetSizeByDataType(type) > 0;
  }
  static std::string DataTypeToSerialString(DataType wanted) {
#define ULPGATE_DATA_TYPE(name, number, bits, type) \
  if (wanted == (number)) return "DT_" #name;
    ULPGATE_FOR_EACH_DATA_TYPE(ULPGATE_DATA_TYPE)
#undef ULPGATE_DATA_TYPE
    return "DT_" + std::to_string(wanted);
  }
  static std::string FormatToSerialString(Format format) { return std::to_string(format); }
};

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

namespace gert {

class Shape {
 public:
  static constexpr std::size_t kMaxDimNum = 25;
  static constexpr std::int64_t kInvalidDimValue = INT64_MIN;

  Shape() = default;
  Shape(const std::initializer_list<std::int64_t>& dims) {
    for (const std::int64_t dim : dims) AppendDim(dim);
  }

  std::size_t GetDimNum() const { return rank_; }
  void SetDimNum(std::size_t rank) { rank_ = rank < kMaxDimNum ? rank : kMaxDimNum; }
  std::int64_t GetDim(std::size_t axis) const {
    if (axis >= rank_) ulpgate::note_missing_axis();
    return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue;
  }
  void SetDim(std::size_t axis, std::int64_t dim) {
    if (axis >= kMaxDimNum) return;
    dims_[axis] = dim;
    if (axis >= rank_) rank_ = axis + 1;
  }
  Shape& AppendDim(std::int64_t dim) {
    SetDim(rank_, dim);
    return *this;
  }
  const std::int64_t& operator[](std::size_t axis) const {
    if (axis >= rank_) ulpgate::note_missing_axis();
    return dims_[axis];
  }
  std::int64_t& operator[](std::size_t axis) { return dims_[axis]; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }
  std::int64_t GetShapeSize() const {
    std::int64_t size = 1;
    for (std::size_t axis = 0; axis < rank_; ++axis) size *= dims_[axis];
    return size;
  }
  bool operator==(const Shape& other) const {
    return rank_ == other.rank_ && std::memcmp(dims_, other.dims_, rank_ * sizeof *dims_) == 0;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  std::size_t rank_ = 0;
  std::int64_t dims_[kMaxDimNum] = {};
};

// Every tensor is stored as it was given, so its two shapes and its two formats are one.
struct StorageShape {
  Shape shape;
  const Shape& GetOriginShape() const { return shape; }
  const Shape& GetStorageShape() const { return shape; }
  const Shape& GetShape() const { return shape; }
};

struct StorageFormat {
  ge::Format format = ge::FORMAT_ND;
  ge::Format GetOriginFormat() const { return format; }
  ge::Format GetStorageFormat() const { return format; }
};

struct Tensor : StorageShape, StorageFormat {
  ge::DataType type = ge::DT_UNDEFINED;
  const void* values = nullptr;

  const StorageShape& GetShape() const { return *this; }
  const StorageFormat& GetFormat() const { return *this; }
  ge::DataType GetDataType() const { return type; }
  std::int64_t GetShapeSize() const { return shape.GetShapeSize(); }
  std::size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), type); }
  const void* GetAddr() const { return values; }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(values);
  }
};
using CompileTimeTensorDesc = Tensor;

struct ContinuousVector {
  std::size_t size = 0;
  const void* values = nullptr;
  std::size_t GetSize() const { return size; }
  const void* GetData() const { return values; }
};

template <class T>
struct TypedContinuousVector : ContinuousVector {
  const T* GetData() const { return static_cast<const T*>(values); }
};

// Each value is an int64_t, a float, a bool, a C string or a ContinuousVector, in the order of the definition.
struct RuntimeAttrs {
  std::vector<const void*> values;

  std::size_t GetAttrNum() const { return values.size(); }
  template <class T>
  const T* GetAttrPointer(std::size_t index) const {
    return index < values.size() ? static_cast<const T*>(values[index]) : nullptr;
  }
  const std::int64_t* GetInt(std::size_t index) const { return GetAttrPointer<std::int64_t>(index); }
  const float* GetFloat(std::size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(std::size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(std::size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<std::int64_t>* GetListInt(std::size_t index) const {
    return GetAttrPointer<TypedContinuousVector<std::int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(std::size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
};

}  // namespace gert
