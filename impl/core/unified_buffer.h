// A core's local memory: one bump allocator, and the stack that follows its buffers.
#pragma once

#include <cstdint>
#include <vector>

#include "impl/core/calls.h"

namespace ulpgate {

// Unwritten memory repeats this. It is a NaN as f16, bf16 and f32.
constexpr std::uint16_t poison = 0x7fd5;

void fill_with_poison(std::byte* data, std::size_t bytes);
void fill_with(std::byte* data, std::int64_t bytes, const void* value, std::int64_t element_bytes);

constexpr std::size_t most_buffers = 64;

struct reserved_buffer {
  local_view whole;
  call_site site;  // Of its InitBuffer.
  std::int32_t tag = -1;
};

class unified_buffer {
 public:
  // Starts a block: nothing is allocated and nothing has been written.
  void restart(std::uint32_t size, std::uint32_t stack_end);
  // Starts a pipe: nothing is allocated, and the contents stay.
  void release_all();

  bool contains(const local_view& tensor) const {
    const std::size_t offset = offset_of(tensor);
    return offset <= poisoned_ && tensor.bytes <= poisoned_ - offset;
  }
  std::size_t offset_of(const local_view& tensor) const {
    return reinterpret_cast<std::uintptr_t>(tensor.data) - reinterpret_cast<std::uintptr_t>(storage_.data());
  }

  local_view reserve(const caller& from, std::int64_t bytes);
  local_view place(const caller& from, std::int64_t address, std::int64_t bytes);
  local_view stack(const caller& from);
  // What the kernel holds of these bytes, if it has reached them at all.
  local_view held_part(std::uint32_t offset, std::uint32_t bytes);
  bool is_reserved(std::uint32_t offset) const { return offset < top_; }
  // Null for a static tensor or the stack.
  const reserved_buffer* buffer_at(const std::byte* address) const;
  local_view whole() { return {reinterpret_cast<std::byte*>(storage_.data()), size_, size_}; }
  std::int32_t& tag_of(const caller& from, const local_view& tensor);

 private:
  struct alignas(64) cache_line {
    std::byte bytes[64];
  };

  local_view expose(std::uint32_t offset, std::uint32_t bytes, std::int32_t buffer_index);

  std::vector<cache_line> storage_;
  std::vector<reserved_buffer> buffers_;
  std::uint32_t size_ = 0;
  std::uint32_t stack_end_ = 0;
  std::uint32_t top_ = 0;
  std::uint32_t poisoned_ = 0;  // Memory gets its poison when a tensor first reaches it.
};

}  // namespace ulpgate
