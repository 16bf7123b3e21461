#include "impl/core/queues.h"

#include <algorithm>

#include "impl/core/issue.h"

namespace ulpgate {
namespace {

using enum pipe_id;

bool uses_mutexes(const core& state) { return state.arch.queues == queue_signal::mutexes; }

// The producer and the consumer. Between two places in the unified buffer, the vector pipe is neither.
pipe_pair pipes_of(const queue_route& route) {
  if (route.source == TPosition::GM) return {mte2, vector};
  if (route.destination == TPosition::GM) return {vector, mte3};
  return {mte2, mte3};
}

// With mutexes, a call that names VECCALC means the vector pipe.
pipe_pair pipes_of(const core& state, const queue_buffer& buffer, const queue_route* route) {
  if (route == nullptr) return buffer.pipes;
  pipe_pair pipes = pipes_of(*route);
  if (uses_mutexes(state) && route->source == TPosition::VECCALC) pipes.source = vector;
  if (uses_mutexes(state) && route->destination == TPosition::VECCALC) pipes.target = vector;
  return pipes;
}

void release_mutex(core& state, const caller& from, pipe_id pipe, const queue_buffer& buffer) {
  issue(state, from, mutex_released{.pipe = pipe, .id = buffer.mutex, .by_queue = true});
}

void pass_mutex(core& state, const caller& from, pipe_id pipe, const queue_buffer& buffer) {
  issue(state, from, mutex_acquired{.pipe = pipe, .id = buffer.mutex, .by_queue = true});
  release_mutex(state, from, pipe, buffer);
}

void set_pending(core& state, const caller& from, queue_buffer& buffer, pipe_pair pipes, int id) {
  buffer.pending = {pipes, id};
  issue(state, from, flag_set{pipes, id});
}

}  // namespace

void queue_table::clear() {
  buffers_.clear();
  positions_.clear();
  queues_.clear();
  events = waiting_limits_ = {};
}

int queue_table::add(core& state, const caller& from, const queue_layout& layout) {
  if (layout.buffers <= 0) fault(from, "a queue needs at least one buffer, not {}", layout.buffers);
  const auto [source, destination] = layout.route;
  queues_.push_back({layout, static_cast<int>(buffers_.size())});
  for (std::int64_t index = 0; index < layout.buffers; ++index) {
    queue_buffer& buffer = buffers_.emplace_back(
        queue_buffer{reserve_buffer(from, destination == TPosition::GM ? source : destination, layout.bytes),
                     pipes_of(layout.route)});
    positions_.resize(buffer.whole.buffer, -1);
    positions_.push_back(static_cast<int>(buffers_.size()) - 1);
    if (uses_mutexes(state)) {
      buffer.mutex = events.take_mutex(from);
    } else if (layout.depth == 0) {
      buffer.enqueue_id = events.take(from, buffer.pipes);
      buffer.free_id = events.take(from, reversed(buffer.pipes));
      set_pending(state, from, buffer, reversed(buffer.pipes), buffer.free_id);
    }
  }
  return static_cast<int>(queues_.size()) - 1;
}

queue_table::queue_state& queue_table::queue_at(const caller& from, int queue) {
  if (queue < 0 || queue >= std::ssize(queues_)) fault(from, "the queue has no buffers: call InitBuffer first");
  return queues_[queue];
}

std::span<queue_buffer> queue_table::buffers_of(const queue_state& queue) {
  return std::span(buffers_).subspan(queue.first, queue.layout.buffers);
}

queue_buffer& queue_table::own_buffer(const caller& from, int queue, const local_view& tensor) {
  const std::span<queue_buffer> own = buffers_of(queue_at(from, queue));
  const std::int64_t index = tensor.buffer - own.front().whole.buffer;
  if (index < 0 || index >= std::ssize(own)) fault(from, "the tensor does not belong to this queue");
  return own[index];
}

queue_buffer& queue_table::held_buffer(const caller& from, int queue, const local_view& tensor) {
  queue_buffer& found = own_buffer(from, queue, tensor);
  if (found.state == buffer_state::free) fault(from, "the tensor has already been freed to its queue");
  if (found.state == buffer_state::queued) fault(from, "the tensor is still in the queue: call DeQue first");
  return found;
}

void queue_table::wait_for_pending(core& state, const caller& from, const queue_state& queue, queue_buffer& buffer) {
  if (!buffer.pending) return;
  const auto [pipes, id] = *buffer.pending;
  buffer.pending.reset();
  if (uses_mutexes(state)) return waiting_limits_.release(pipes, id);
  issue(state, from, flag_awaited{pipes, id});
  if (queue.layout.depth != 0) events.release(pipes, id);
}

local_view queue_table::allocate(core& state, const caller& from, int queue) {
  queue_state& own = queue_at(from, queue);
  const std::span<queue_buffer> buffers = buffers_of(own);
  for (std::size_t tried = 0; tried < buffers.size(); ++tried) {
    queue_buffer& buffer = buffers[own.next];
    if (++own.next == std::ssize(buffers)) own.next = 0;
    if (buffer.state != buffer_state::free) continue;
    buffer.state = buffer_state::held;
    wait_for_pending(state, from, own, buffer);
    if (uses_mutexes(state)) pass_mutex(state, from, buffer.pipes.source, buffer);
    return buffer.whole;
  }
  fault(from, "the queue has no free buffer: all {} are in use; call FreeTensor first", buffers.size());
}

void queue_table::enqueue(core& state, const caller& from, int queue, const local_view& tensor,
                          const queue_route* route) {
  queue_buffer& buffer = held_buffer(from, queue, tensor);
  queue_state& own = queues_[queue];
  const int depth = own.layout.depth;
  if (depth != 0 && own.waiting == depth) fault(from, "the queue is full: its depth is {}; call DeQue first", depth);
  const pipe_pair pipes = pipes_of(state, buffer, route);
  if (uses_mutexes(state)) {
    if (depth != 0) buffer.pending = {pipes, waiting_limits_.take(from, pipes)};
    release_mutex(state, from, pipes.source, buffer);
  } else {
    set_pending(state, from, buffer, pipes, depth == 0 ? buffer.enqueue_id : events.take(from, pipes));
  }
  ++own.waiting;
  buffer.state = buffer_state::queued;
  buffer.queued_at = enqueued_++;
}

local_view queue_table::dequeue(core& state, const caller& from, int queue, const local_view* named,
                                const queue_route* route) {
  queue_state& own = queue_at(from, queue);
  if (own.waiting == 0) fault(from, "the queue is empty: call EnQue first");
  const auto age = [](const queue_buffer& each) {
    return each.state == buffer_state::queued ? each.queued_at : UINT64_MAX;
  };
  queue_buffer& buffer =
      named != nullptr ? own_buffer(from, queue, *named) : *std::ranges::min_element(buffers_of(own), {}, age);
  if (buffer.state != buffer_state::queued) fault(from, "the tensor is not in the queue: call EnQue first");
  --own.waiting;
  wait_for_pending(state, from, own, buffer);
  if (uses_mutexes(state)) pass_mutex(state, from, pipes_of(state, buffer, route).target, buffer);
  buffer.state = buffer_state::held;
  return buffer.whole;
}

void queue_table::release(core& state, const caller& from, int queue, const local_view& tensor) {
  queue_buffer& buffer = held_buffer(from, queue, tensor);
  const pipe_pair pipes = reversed(buffer.pipes);
  if (uses_mutexes(state)) {
    release_mutex(state, from, pipes.source, buffer);
  } else {
    set_pending(state, from, buffer, pipes,
                queues_[queue].layout.depth == 0 ? buffer.free_id : events.take(from, pipes));
  }
  buffer.state = buffer_state::free;
}

void queue_table::free_events(core& state, const caller& from, int queue) {
  const queue_state& own = queue_at(from, queue);
  if (own.waiting != 0) fault(from, "a tensor is still in the queue: call DeQue first");
  for (queue_buffer& buffer : buffers_of(own)) wait_for_pending(state, from, own, buffer);
}

void queue_table::drain(core& state, const caller& from) {
  for (const queue_state& queue : queues_) {
    // A queue that faulted in InitBuffer has fewer buffers than it asked for.
    if (queue.first + queue.layout.buffers > std::ssize(buffers_)) return;
    for (queue_buffer& buffer : buffers_of(queue)) {
      if (buffer.state == buffer_state::free) wait_for_pending(state, from, queue, buffer);
    }
  }
}

queue_status queue_table::status(const caller& from, int queue) {
  const queue_state& own = queue_at(from, queue);
  return {own.waiting, std::ranges::count(buffers_of(own), buffer_state::free, &queue_buffer::state) != 0};
}

// Opening it again is TPipe::Reset, which is no full barrier.
void open_pipe(const caller& from, int arch, void* pipe) {
  core& state = core::current(from);
  if (arch != state.arch.id) fault(from, "the kernel was compiled for architecture {}", arch);
  if (state.registers.pipe_is_open) {
    if (state.registers.pipe != pipe)
      fault(from, "only one TPipe may exist at a time; call Destroy on the other first");
    state.queues.drain(state, from);
    if (uses_mutexes(state)) {
      for (const pipe_pair pipes : {pipe_pair{vector, mte3}, {mte2, mte2}, {mte3, mte3}})
        issue(state, from, pipes_ordered{pipes});
    }
  }
  state.memory.release_all();
  state.queues.clear();
  state.registers.pipe = pipe;
  state.registers.pipe_is_open = true;
}

void close_pipe(const caller& from, void* pipe) noexcept {
  core* state = core::running;
  if (state == nullptr || state->registers.pipe != pipe || !state->registers.pipe_is_open) return;
  state->registers.pipe_is_open = false;
  state->queues.drain(*state, from);
  issue(*state, from, all_pipes_finished{});
}

int reserve_queue(const caller& from, const queue_layout& layout) {
  core& state = core::current(from);
  return state.queues.add(state, from, layout);
}

local_view allocate_tensor(const caller& from, int queue) {
  core& state = core::current(from);
  return state.queues.allocate(state, from, queue);
}

void enqueue_tensor(const caller& from, int queue, const local_view& tensor, const queue_route* route) {
  core& state = core::current(from);
  state.queues.enqueue(state, from, queue, tensor, route);
}

local_view dequeue_tensor(const caller& from, int queue, const local_view* named, const queue_route* route) {
  core& state = core::current(from);
  return state.queues.dequeue(state, from, queue, named, route);
}

void free_tensor(const caller& from, int queue, const local_view& tensor) {
  core& state = core::current(from);
  state.queues.release(state, from, queue, tensor);
}

void free_queue_events(const caller& from, int queue) {
  core& state = core::current(from);
  state.queues.free_events(state, from, queue);
}

queue_status status_of_queue(const caller& from, int queue) { return core::current(from).queues.status(from, queue); }

}  // namespace ulpgate
