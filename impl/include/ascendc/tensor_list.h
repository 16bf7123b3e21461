// A dynamic input or output. The kernel gets one address for all of its tensors.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(std::uint64_t* /*shapePtr*/) {}
  std::uint64_t GetDim() const { return *header_ & 0xffffffff; }
  std::uint64_t GetShape(std::uint32_t axis) const { return header_[1 + axis]; }
  __gm__ T* GetDataPtr() const { return data_; }

 private:
  friend class ListTensorDesc;
  const std::uint64_t* header_ = nullptr;
  T* data_ = nullptr;
};

// The list is words of 64 bits: the byte offset of the addresses; for each tensor, its rank and its sizes; the
// addresses. The upper half of a rank holds the number of tensors, or the tensor's index.
class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(__gm__ void* data, std::uint32_t /*length*/ = 0, std::uint32_t /*shapeSize*/ = 0) { Init(data); }
  void Init(__gm__ void* data, std::uint32_t /*length*/ = 0, std::uint32_t /*shapeSize*/ = 0) {
    words_ = static_cast<const std::uint64_t*>(data);
  }

  std::uint32_t GetSize() const {
    if (const std::uint32_t count = words_[1] >> 32; count != 0) return count;
    return (words_[words_[0] / sizeof *words_ - words_per_tensor()] >> 32) + 1;
  }

  template <class T>
  __gm__ T* GetDataPtr(ulpgate::located_index index) const {
    if (index.value < 0 || index.value >= GetSize())
      ulpgate::report_index({"ListTensorDesc", index.site}, index.value, GetSize());
    const std::uint64_t first_address = words_[0] / sizeof *words_;
    return reinterpret_cast<T* const*>(words_ + first_address)[index.value];
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, ulpgate::located_index index) const {
    desc.data_ = GetDataPtr<T>(index);
    desc.header_ = words_ + 1 + index.value * words_per_tensor();
  }

 private:
  std::uint64_t words_per_tensor() const {
    const std::uint64_t rank = words_[1] & 0xffffffff;
    return 1 + (rank == 0 ? 1 : rank);  // Rank 0 has a filler.
  }

  const std::uint64_t* words_ = nullptr;
};

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
