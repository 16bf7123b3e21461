// LocalTensor and GlobalTensor.
#pragma once

#include "ascendc/constants.h"

namespace ulpgate {

// An index that remembers its caller's line, since an operator cannot have a default argument.
struct located_index {
  template <class Integer, std::enable_if_t<std::is_convertible_v<Integer, std::int64_t>, int> = 0>
  constexpr located_index(Integer index, call_site where = call_site::here())
      : value(static_cast<std::int64_t>(index)), site(where) {}
  std::int64_t value;
  call_site site;
};

// An operator's operands, until an assignment gives them a destination.
template <class Tensor>
struct pending_result {
  Tensor a;
  Tensor b;
  void (*compute)(const Tensor& dst, const Tensor& a, const Tensor& b);
};

}  // namespace ulpgate

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

using ::bfloat16_t;
using ::half;
using ::int4b_t;
using ulpgate::TPosition;
using QuePosition = TPosition;

template <typename T>
struct TensorTrait {
  using LiteType = T;
};

template <typename T>
struct PrimTypeOf {
  using type = T;
};
template <typename T>
struct PrimTypeOf<TensorTrait<T>> {
  using type = T;
};
template <typename T>
using PrimT = typename PrimTypeOf<T>::type;

template <typename T>
class LocalTensor {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() = default;
  explicit LocalTensor(const ulpgate::local_view& view) : view_(view) {}

  LocalTensor& operator=(const ulpgate::pending_result<LocalTensor>& result) {
    result.compute(*this, result.a, result.b);
    return *this;
  }

  std::uint32_t GetSize() const { return view_.bytes / sizeof(PrimType); }
  std::uint32_t GetLength() const { return view_.bytes; }
  PrimType* GetPhyAddr(ulpgate::located_index offset = 0) const {
    return reinterpret_cast<PrimType*>((*this)[offset].view_.data);
  }

  void SetSize(std::uint32_t size, ULPGATE_SITE) {
    if (size > view_.capacity / sizeof(PrimType))
      ulpgate::report_index({"SetSize", site}, size, view_.capacity / sizeof(PrimType));
    view_.bytes = size * sizeof(PrimType);
  }

  PrimType GetValue(ulpgate::located_index index) const {
    PrimType value;
    __builtin_memcpy(&value, element("GetValue", index), sizeof value);
    return value;
  }
  template <typename U>
  void SetValue(ulpgate::located_index index, const U value) const {
    const auto converted = static_cast<PrimType>(value);
    __builtin_memcpy(element("SetValue", index), &converted, sizeof converted);
  }
  PrimType& operator()(ulpgate::located_index index) const {
    return *reinterpret_cast<PrimType*>(element("operator()", index));
  }

  LocalTensor operator[](ulpgate::located_index offset) const {
    if (offset.value < 0 || offset.value > GetSize())
      ulpgate::report_index({"LocalTensor::operator[]", offset.site}, offset.value, GetSize());
    const auto skipped = static_cast<std::uint32_t>(offset.value * sizeof(PrimType));
    return LocalTensor({view_.data + skipped, view_.bytes - skipped, view_.capacity - skipped, view_.buffer});
  }

  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(view_);
  }

  const ulpgate::local_view& view() const { return view_; }

 private:
  std::byte* element(const char* name, ulpgate::located_index index) const {
    if (index.value < 0 || index.value >= GetSize()) ulpgate::report_index({name, index.site}, index.value, GetSize());
    return view_.data + index.value * sizeof(PrimType);
  }

  ulpgate::local_view view_;
};

enum class CacheMode : std::uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL };
enum class CacheRwMode : std::uint8_t { READ = 1, WRITE, RW };

template <typename T>
class GlobalTensor {
 public:
  using PrimType = PrimT<T>;

  void SetGlobalBuffer(__gm__ PrimType* buffer) {
    view_ = ulpgate::view_global(buffer, -1);
    size_ = 0;
  }
  void SetGlobalBuffer(__gm__ PrimType* buffer, std::uint64_t bufferSize) {
    constexpr std::uint64_t largest = std::uint64_t{1} << 56;
    view_ = ulpgate::view_global(buffer, bufferSize < largest ? static_cast<std::int64_t>(bufferSize) * width : -1);
    size_ = bufferSize;
  }

  template <CacheRwMode rwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode /*mode*/) {}

  std::uint64_t GetSize() const { return size_; }
  __gm__ PrimType* GetPhyAddr(std::uint64_t offset = 0) const {
    return reinterpret_cast<PrimType*>(view_.data) + offset;
  }

  PrimType GetValue(ulpgate::located_index index) const { return *element("GetValue", index); }
  void SetValue(ulpgate::located_index index, PrimType value) const { *element("SetValue", index) = value; }
  PrimType& operator()(ulpgate::located_index index) const { return *element("operator()", index); }

  // The offset is checked when the tensor is used.
  GlobalTensor operator[](std::uint64_t offset) const {
    const std::uint64_t skipped = offset * sizeof(PrimType);
    const auto moved = [&](std::int64_t limit) {
      return static_cast<std::int64_t>(static_cast<std::uint64_t>(limit) - skipped);
    };
    GlobalTensor rest;
    if (view_.data != nullptr)
      rest.view_ = {view_.data + static_cast<std::int64_t>(skipped), moved(view_.first), moved(view_.end),
                    view_.padding};
    rest.size_ = offset < size_ ? size_ - offset : 0;
    return rest;
  }

  const ulpgate::global_view& view() const { return view_; }

 private:
  static constexpr auto width = static_cast<std::int64_t>(sizeof(PrimType));

  PrimType* element(const char* name, ulpgate::located_index index) const {
    if (view_.data == nullptr)
      ulpgate::report_fault({name, index.site}, "the tensor has no memory: call SetGlobalBuffer first");
    const std::int64_t offset = index.value * width;
    if (offset < view_.first || offset + width > view_.end)
      ulpgate::report_index({name, index.site}, index.value, view_.end / width);
    return reinterpret_cast<PrimType*>(view_.data + offset);
  }

  ulpgate::global_view view_;
  std::uint64_t size_ = 0;
};

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
