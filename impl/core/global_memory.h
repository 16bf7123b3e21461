// Global memory whose bounds the checks know.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace ulpgate {

// Zeroed bytes, padded as the device's allocator pads them: to a multiple of 32, and then by `spare_bytes`. The default
// is the most of any chip, and a kernel's tensors end where its own chip's padding does.
class global_allocation {
 public:
  explicit global_allocation(std::size_t bytes, std::size_t spare_bytes = 32);
  ~global_allocation();
  global_allocation(global_allocation&& other) noexcept;
  global_allocation& operator=(global_allocation&& other) noexcept;
  global_allocation(const global_allocation&) = delete;
  global_allocation& operator=(const global_allocation&) = delete;

  std::uint8_t* address() const { return data_; }

 private:
  std::uint8_t* data_ = nullptr;
};

template <class T>
class global_buffer {
 public:
  explicit global_buffer(std::size_t size) : memory_(size * sizeof(T)), size_(size) {}
  explicit global_buffer(const std::vector<T>& values) : global_buffer(values.size()) {
    if (size_ != 0) std::memcpy(data(), values.data(), size_ * sizeof(T));
  }

  // The GM_ADDR that a kernel takes.
  std::uint8_t* address() const { return memory_.address(); }

  T* data() const { return reinterpret_cast<T*>(address()); }
  std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return data()[index]; }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }

 private:
  global_allocation memory_;
  std::size_t size_;
};

}  // namespace ulpgate
