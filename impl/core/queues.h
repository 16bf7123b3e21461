// The queues that hand a core's buffers out, and the event ids that they hold meanwhile.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "impl/core/events.h"

namespace ulpgate {

class queue_table {
 public:
  void clear();

  int add(const caller& from, const queue_layout& layout);
  local_view allocate(const caller& from, int queue);
  void enqueue(const caller& from, int queue, const local_view& tensor, const queue_route* route);
  local_view dequeue(const caller& from, int queue, const local_view* named);
  void release(const caller& from, int queue, const local_view& tensor);
  void free_events(const caller& from, int queue);
  queue_status status(const caller& from, int queue);

  event_pool events;

 private:
  enum class usage : std::uint8_t { free, held, queued };
  struct held_event {
    event_pool* pool;
    HardEvent event;
    int id;
  };
  struct buffer {
    local_view whole;
    usage state = usage::free;
    std::uint64_t queued_at = 0;
    std::optional<held_event> signal;
  };
  struct queue_state {
    queue_layout layout;
    int first;  // In buffers_.
    int next = 0;
    int waiting = 0;
  };

  queue_state& queue_at(const caller& from, int queue);
  std::span<buffer> buffers_of(const queue_state& state);
  buffer& buffer_of(const caller& from, int queue, const local_view& tensor);
  buffer& held_buffer(const caller& from, int queue, const local_view& tensor);
  void drop_signal(buffer& entry);

  std::vector<buffer> buffers_;
  std::vector<queue_state> queues_;
  std::uint64_t enqueued_ = 0;
  event_pool waiting_limits_;  // Where queues use mutexes, the documents still limit how many tensors may wait.
};

}  // namespace ulpgate
