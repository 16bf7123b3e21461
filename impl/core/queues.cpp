#include "impl/core/queues.h"

#include <algorithm>

#include "impl/core/core.h"

namespace ulpgate {
namespace {

constexpr std::size_t most_mutexes = 28;

bool uses_events(const caller& from) { return core::current(from).arch.queues == queue_signal::events; }

}  // namespace

void queue_table::clear() {
  buffers_.clear();
  queues_.clear();
  events = waiting_limits_ = {};
}

int queue_table::add(const caller& from, const queue_layout& layout) {
  if (layout.buffers <= 0) fault(from, "a queue needs at least one buffer, not {}", layout.buffers);
  const auto [source, destination] = layout.route;
  queues_.push_back({layout, static_cast<int>(buffers_.size())});
  for (std::int64_t index = 0; index < layout.buffers; ++index) {
    buffers_.push_back({reserve_buffer(from, destination == TPosition::GM ? source : destination, layout.bytes)});
    if (layout.depth != 0 || !uses_events(from)) continue;
    events.take(from, events_of(layout.route).enqueued);  // For good.
    events.take(from, events_of(layout.route).freed);
  }
  if (!uses_events(from) && buffers_.size() > most_mutexes)
    fault(from, "mutexes are exhausted: the queues of a pipe have at most {} buffers", most_mutexes);
  return static_cast<int>(queues_.size()) - 1;
}

queue_table::queue_state& queue_table::queue_at(const caller& from, int queue) {
  if (queue < 0 || queue >= std::ssize(queues_)) fault(from, "the queue has no buffers: call InitBuffer first");
  return queues_[queue];
}

std::span<queue_table::buffer> queue_table::buffers_of(const queue_state& state) {
  return std::span(buffers_).subspan(state.first, state.layout.buffers);
}

queue_table::buffer& queue_table::buffer_of(const caller& from, int queue, const local_view& tensor) {
  const std::span<buffer> own = buffers_of(queue_at(from, queue));
  const std::int64_t index = tensor.buffer - own.front().whole.buffer;
  if (index < 0 || index >= std::ssize(own)) fault(from, "the tensor does not belong to this queue");
  return own[index];
}

queue_table::buffer& queue_table::held_buffer(const caller& from, int queue, const local_view& tensor) {
  buffer& found = buffer_of(from, queue, tensor);
  if (found.state == usage::free) fault(from, "the tensor has already been freed to its queue");
  if (found.state == usage::queued) fault(from, "the tensor is still in the queue: call DeQue first");
  return found;
}

void queue_table::drop_signal(buffer& entry) {
  if (entry.signal) entry.signal->pool->release(entry.signal->event, entry.signal->id);
  entry.signal.reset();
}

local_view queue_table::allocate(const caller& from, int queue) {
  queue_state& state = queue_at(from, queue);
  const std::span<buffer> own = buffers_of(state);
  for (std::size_t tried = 0; tried < own.size(); ++tried) {
    buffer& candidate = own[state.next];
    state.next = (state.next + 1) % static_cast<int>(own.size());
    if (candidate.state != usage::free) continue;
    candidate.state = usage::held;
    drop_signal(candidate);
    return candidate.whole;
  }
  fault(from, "the queue has no free buffer: all {} are in use", own.size());
}

void queue_table::enqueue(const caller& from, int queue, const local_view& tensor, const queue_route* route) {
  buffer& entry = held_buffer(from, queue, tensor);
  queue_state& state = queues_[queue];
  if (const int depth = state.layout.depth; depth != 0) {
    if (state.waiting == depth) fault(from, "the queue is full: its depth is {}", depth);
    const HardEvent event = events_of(route != nullptr ? *route : state.layout.route).enqueued;
    event_pool& pool = uses_events(from) ? events : waiting_limits_;
    entry.signal = {&pool, event, pool.take(from, event)};
  }
  ++state.waiting;
  entry.state = usage::queued;
  entry.queued_at = enqueued_++;
}

local_view queue_table::dequeue(const caller& from, int queue, const local_view* named) {
  queue_state& state = queue_at(from, queue);
  if (state.waiting == 0) fault(from, "the queue is empty");
  const auto age = [](const buffer& entry) { return entry.state == usage::queued ? entry.queued_at : UINT64_MAX; };
  buffer& entry =
      named != nullptr ? buffer_of(from, queue, *named) : *std::ranges::min_element(buffers_of(state), {}, age);
  if (entry.state != usage::queued) fault(from, "the tensor is not in the queue: call EnQue first");
  --state.waiting;
  entry.state = usage::held;
  drop_signal(entry);
  return entry.whole;
}

void queue_table::release(const caller& from, int queue, const local_view& tensor) {
  buffer& entry = held_buffer(from, queue, tensor);
  entry.state = usage::free;
  const queue_layout& layout = queues_[queue].layout;
  if (layout.depth == 0 || !uses_events(from)) return;
  const HardEvent event = events_of(layout.route).freed;
  entry.signal = {&events, event, events.take(from, event)};
}

void queue_table::free_events(const caller& from, int queue) {
  const queue_state& state = queue_at(from, queue);
  if (state.waiting != 0) fault(from, "a tensor is still in the queue: call DeQue first");
  for (buffer& entry : buffers_of(state)) drop_signal(entry);
}

queue_status queue_table::status(const caller& from, int queue) {
  const queue_state& state = queue_at(from, queue);
  return {state.waiting, std::ranges::count(buffers_of(state), usage::free, &buffer::state) != 0};
}

int reserve_queue(const caller& from, const queue_layout& layout) {
  return core::current(from).queues.add(from, layout);
}

local_view allocate_tensor(const caller& from, int queue) { return core::current(from).queues.allocate(from, queue); }

void enqueue_tensor(const caller& from, int queue, const local_view& tensor, const queue_route* route) {
  core::current(from).queues.enqueue(from, queue, tensor, route);
}

local_view dequeue_tensor(const caller& from, int queue, const local_view* named) {
  return core::current(from).queues.dequeue(from, queue, named);
}

void free_tensor(const caller& from, int queue, const local_view& tensor) {
  core::current(from).queues.release(from, queue, tensor);
}

void free_queue_events(const caller& from, int queue) { core::current(from).queues.free_events(from, queue); }
queue_status status_of_queue(const caller& from, int queue) { return core::current(from).queues.status(from, queue); }

}  // namespace ulpgate
