// A core's local memory: one bump allocator, and the queues that hand its buffers out.
#pragma once

#include <cstdint>
#include <vector>

#include "impl/core/calls.h"

namespace ulpgate {

// Unwritten memory repeats this. It is a NaN as f16, bf16 and f32.
constexpr std::uint16_t poison = 0x7fd5;

void fill_with_poison(std::byte* data, std::size_t bytes);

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
    return reinterpret_cast<std::uintptr_t>(tensor.data) - reinterpret_cast<std::uintptr_t>(blocks_.data());
  }

  local_view reserve(const caller& from, std::int64_t bytes);
  local_view stack(const caller& from);

  int add_queue(const caller& from, int depth, std::int64_t buffers, std::int64_t bytes);
  local_view allocate(const caller& from, int queue);
  void enqueue(const caller& from, int queue, const local_view& tensor);
  local_view dequeue(const caller& from, int queue);
  void release(const caller& from, int queue, const local_view& tensor);
  queue_status status(const caller& from, int queue);

 private:
  enum class usage : std::uint8_t { free, held, queued };
  struct buffer {
    local_view whole;
    usage state;
    std::uint64_t queued_at;
  };
  struct queue_state {
    int first;
    int count;
    int depth;
    int next;
    int waiting;
  };
  struct alignas(64) storage {
    std::byte bytes[64];
  };

  local_view expose(std::uint32_t offset, std::uint32_t bytes, std::int32_t buffer_index);
  queue_state& queue_at(const caller& from, int queue);
  buffer& held_buffer(const caller& from, int queue, const local_view& tensor);

  std::vector<storage> blocks_;
  std::vector<buffer> buffers_;
  std::vector<queue_state> queues_;
  std::uint64_t enqueued_ = 0;
  std::uint32_t size_ = 0;
  std::uint32_t stack_end_ = 0;
  std::uint32_t top_ = 0;
  std::uint32_t poisoned_ = 0;  // Memory gets its poison when a tensor first reaches it.
};

}  // namespace ulpgate
