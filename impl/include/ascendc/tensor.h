// LocalTensor and GlobalTensor.
#pragma once

#include "ascendc/constants.h"
#include "ascendc/shape_info.h"

namespace ulpgate {

// An index that remembers its caller's line, since an operator cannot have a default argument.
struct located_index {
  template <class Integer, std::enable_if_t<std::is_convertible_v<Integer, std::int64_t>, int> = 0>
  constexpr located_index(Integer index, call_site where = call_site::here())
      : value(static_cast<std::int64_t>(index)), site(where) {}
  std::int64_t value;
  call_site site;
};

// The same for an operator's second operand.
template <class Tensor>
struct located_operand {
  located_operand(const Tensor& given, call_site where = call_site::here()) : tensor(given), site(where) {}
  Tensor tensor;
  call_site site;
};

template <class T>
T load_element(const caller& from, const scalar_place& place) {
  T value;
  if (scalars_are_observed) {
    load_scalar(from, place, &value);
  } else {
    __builtin_memcpy(static_cast<void*>(&value), place.data, sizeof value);
  }
  return value;
}

template <class T>
void store_element(const caller& from, const scalar_place& place, const T& value) {
  if (scalars_are_observed) return store_scalar(from, place, &value);
  __builtin_memcpy(place.data, &value, sizeof value);
}

template <class T>
T& refer_to_element(const caller& from, const scalar_place& place) {
  if (scalars_are_observed) refer_to_scalar(from, place);
  return *reinterpret_cast<T*>(place.data);
}

// An operator's call, until an assignment gives it a destination.
template <class Compute>
struct pending_result {
  Compute compute;
};
template <class Compute>
pending_result(Compute) -> pending_result<Compute>;

}  // namespace ulpgate

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

using ::bfloat16_t;
using ::half;
using ::int4b_t;
using ulpgate::TPosition;
using QuePosition = TPosition;
using TTagType = std::int32_t;

template <typename T>
class LocalTensor {
 public:
  using PrimType = PrimT<T>;
  using located = ulpgate::located_operand<LocalTensor>;

  LocalTensor() = default;
  explicit LocalTensor(const ulpgate::local_view& view) : view_(view) {}

  // A static tensor, at a byte address that the kernel chooses.
  LocalTensor(TPosition pos, std::uint32_t addr, std::uint32_t tileSize, ULPGATE_SITE)
      : view_(ulpgate::place_tensor({"LocalTensor", site}, pos, addr, std::int64_t{tileSize} * sizeof(PrimType))) {}

  template <class Compute>
  LocalTensor& operator=(const ulpgate::pending_result<Compute>& result) {
    result.compute(*this);
    return *this;
  }

  std::int32_t GetPosition() const { return static_cast<std::int32_t>(view_.position); }
  TTagType GetUserTag(ULPGATE_SITE) const { return ulpgate::user_tag({"GetUserTag", site}, view_); }
  void SetUserTag(const TTagType tag, ULPGATE_SITE) { ulpgate::user_tag({"SetUserTag", site}, view_) = tag; }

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

  void SetBufferLen(std::uint32_t dataLen, ULPGATE_SITE) { SetSize(dataLen / sizeof(PrimType), site); }

  PrimType GetValue(ulpgate::located_index index) const {
    return ulpgate::load_element<PrimType>({"GetValue", index.site}, element("GetValue", index));
  }
  template <typename U>
  void SetValue(ulpgate::located_index index, const U value) const {
    ulpgate::store_element({"SetValue", index.site}, element("SetValue", index), static_cast<PrimType>(value));
  }
  PrimType& operator()(ulpgate::located_index index) const {
    return ulpgate::refer_to_element<PrimType>({"operator()", index.site}, element("operator()", index));
  }

  LocalTensor operator[](ulpgate::located_index offset) const {
    if (offset.value < 0 || offset.value > GetSize())
      ulpgate::report_index({"LocalTensor::operator[]", offset.site}, offset.value, GetSize());
    const auto skipped = static_cast<std::uint32_t>(offset.value * sizeof(PrimType));
    LocalTensor rest = *this;
    rest.view_ = {view_.data + skipped, view_.bytes - skipped, view_.capacity - skipped, view_.buffer, view_.position};
    return rest;
  }

  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(view_);
  }

  void SetShapeInfo(const ShapeInfo& shapeInfo) { shape_ = shapeInfo; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  const ulpgate::local_view& view() const { return view_; }

 private:
  ulpgate::scalar_place element(const char* name, ulpgate::located_index index) const {
    if (index.value < 0 || index.value >= GetSize()) ulpgate::report_index({name, index.site}, index.value, GetSize());
    return {&view_, nullptr, view_.data + index.value * sizeof(PrimType), sizeof(PrimType)};
  }

  ulpgate::local_view view_;
  ShapeInfo shape_;
};

enum class Hardware : std::uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

// Places static tensors one after another, from address 0.
template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
 public:
  static_assert(hard == Hardware::UB, "LocalMemAllocator of this Hardware is not available on " ULPGATE_ARCH_TEXT);

  std::uint32_t GetCurAddr() const { return address_; }

  template <TPosition pos, class DataType>
  LocalTensor<DataType> Alloc(std::uint32_t tileSize, ULPGATE_SITE) {
    const LocalTensor<DataType> tensor(pos, address_, tileSize, site);
    address_ += tensor.GetLength();
    return tensor;
  }
  template <class DataType>
  LocalTensor<DataType> Alloc(std::uint32_t tileSize, ULPGATE_SITE) {
    return Alloc<TPosition::VECCALC, DataType>(tileSize, site);
  }
  template <TPosition pos, class DataType, std::uint32_t tileSize>
  LocalTensor<DataType> Alloc(ULPGATE_SITE) {
    return Alloc<pos, DataType>(tileSize, site);
  }
  template <class DataType, std::uint32_t tileSize>
  LocalTensor<DataType> Alloc(ULPGATE_SITE) {
    return Alloc<DataType>(tileSize, site);
  }

 private:
  std::uint32_t address_ = 0;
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

  PrimType GetValue(ulpgate::located_index index) const {
    return ulpgate::load_element<PrimType>({"GetValue", index.site}, element("GetValue", index));
  }
  void SetValue(ulpgate::located_index index, PrimType value) const {
    ulpgate::store_element({"SetValue", index.site}, element("SetValue", index), value);
  }
  PrimType& operator()(ulpgate::located_index index) const {
    return ulpgate::refer_to_element<PrimType>({"operator()", index.site}, element("operator()", index));
  }

  // The offset is checked when the tensor is used.
  GlobalTensor operator[](std::uint64_t offset) const {
    const std::uint64_t skipped = offset * sizeof(PrimType);
    const auto moved = [&](std::int64_t limit) {
      return static_cast<std::int64_t>(static_cast<std::uint64_t>(limit) - skipped);
    };
    GlobalTensor rest;
    if (view_.data != nullptr)
      rest.view_ = {view_.data + static_cast<std::int64_t>(skipped), moved(view_.first), moved(view_.end),
                    view_.padding, view_.allocation};
    rest.size_ = offset < size_ ? size_ - offset : 0;
    rest.shape_ = shape_;
    return rest;
  }

  void SetShapeInfo(const ShapeInfo& shapeInfo) { shape_ = shapeInfo; }
  ShapeInfo GetShapeInfo() const { return shape_; }

  const ulpgate::global_view& view() const { return view_; }

 private:
  static constexpr auto width = static_cast<std::int64_t>(sizeof(PrimType));

  ulpgate::scalar_place element(const char* name, ulpgate::located_index index) const {
    if (view_.data == nullptr)
      ulpgate::report_fault({name, index.site}, "the tensor has no memory: call SetGlobalBuffer first");
    const std::int64_t offset = index.value * width;
    if (offset < view_.first || offset + width > view_.end)
      ulpgate::report_index({name, index.site}, index.value, view_.end / width);
    return {nullptr, &view_, view_.data + offset, width};
  }

  ulpgate::global_view view_;
  std::uint64_t size_ = 0;
  ShapeInfo shape_;
};

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
