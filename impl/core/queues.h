// The queues that hand a core's buffers from one pipe to another, by flags or by mutexes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "impl/core/events.h"
#include "impl/core/unified_buffer.h"

namespace ulpgate {

struct core;

enum class buffer_state : std::uint8_t { free, held, queued };

struct queue_buffer {
  struct flag {
    pipe_pair pipes;
    int id;
  };

  local_view whole;
  pipe_pair pipes;  // Its queue's producer and consumer.
  buffer_state state = buffer_state::free;
  std::uint64_t queued_at = 0;
  std::optional<flag> pending;  // Holds its id until it is waited for.
  int enqueue_id = 0;           // In a queue of depth 0, it keeps two ids for good.
  int free_id = 0;
  int mutex = 0;
};

class queue_table {
 public:
  void clear();

  int add(core& state, const caller& from, const queue_layout& layout);
  local_view allocate(core& state, const caller& from, int queue);
  void enqueue(core& state, const caller& from, int queue, const local_view& tensor, const queue_route* route);
  local_view dequeue(core& state, const caller& from, int queue, const local_view* named, const queue_route* route);
  void release(core& state, const caller& from, int queue, const local_view& tensor);
  void free_events(core& state, const caller& from, int queue);
  // Waits for the flags of all free buffers, as a pipe does before it gives up its queues.
  void drain(core& state, const caller& from);
  queue_status status(const caller& from, int queue);

  // Null unless the tensor is a queue's.
  const queue_buffer* buffer_of(const local_view& tensor) const {
    const bool is_known =
        tensor.buffer >= 0 && tensor.buffer < std::ssize(positions_) && positions_[tensor.buffer] >= 0;
    return is_known ? &buffers_[positions_[tensor.buffer]] : nullptr;
  }

  event_pool events;

 private:
  struct queue_state {
    queue_layout layout;
    int first;  // In buffers_.
    int next = 0;
    int waiting = 0;
  };

  queue_state& queue_at(const caller& from, int queue);
  std::span<queue_buffer> buffers_of(const queue_state& queue);
  queue_buffer& own_buffer(const caller& from, int queue, const local_view& tensor);
  queue_buffer& held_buffer(const caller& from, int queue, const local_view& tensor);
  void wait_for_pending(core& state, const caller& from, const queue_state& queue, queue_buffer& buffer);

  std::vector<queue_buffer> buffers_;
  std::vector<int> positions_;  // In buffers_, by the index of a buffer of the core; -1 for a TBuf's.
  std::vector<queue_state> queues_;
  std::uint64_t enqueued_ = 0;
  event_pool waiting_limits_;  // Where queues use mutexes, the documents still limit how many tensors may wait.
};

}  // namespace ulpgate
