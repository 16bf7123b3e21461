#include "impl/core/unified_buffer.h"

#include <algorithm>
#include <cwchar>

#include "impl/core/core.h"

namespace ulpgate {

constexpr std::size_t most_buffers = 64;

void fill_with_poison(std::byte* data, std::size_t bytes) {
  // The C library's fill uses the processor's widest stores.
  static_assert(sizeof(wchar_t) == 2 * sizeof poison);
  std::wmemset(reinterpret_cast<wchar_t*>(data), poison << 16 | poison, bytes / sizeof(wchar_t));
}

void unified_buffer::restart(std::uint32_t size, std::uint32_t stack_end) {
  blocks_.resize(std::max(blocks_.size(), size / sizeof(storage)));
  size_ = size;
  stack_end_ = stack_end;
  poisoned_ = 0;
  release_all();
}

void unified_buffer::release_all() {
  top_ = 0;
  buffers_.clear();
  queues_.clear();
}

local_view unified_buffer::expose(std::uint32_t offset, std::uint32_t bytes, std::int32_t buffer_index) {
  auto* base = reinterpret_cast<std::byte*>(blocks_.data());
  if (offset + bytes > poisoned_) {
    fill_with_poison(base + poisoned_, offset + bytes - poisoned_);
    poisoned_ = offset + bytes;
  }
  return {base + offset, bytes, bytes, buffer_index};
}

local_view unified_buffer::reserve(const caller& from, std::int64_t bytes) {
  const core& state = core::current(from);
  const bool tolerant = state.options.ignore_declared_sizes && state.trace != nullptr;
  if (bytes < (tolerant ? 0 : 1)) fault(from, "a buffer's length must be positive, not {}", bytes);
  if (buffers_.size() == most_buffers) fault(from, "buffers are exhausted: a pipe has at most {}", most_buffers);
  if (bytes > size_ - top_) {
    const std::string rule = fmt::format(
        "the unified buffer is exhausted: {} bytes are asked for, and {} of {} are left", bytes, size_ - top_, size_);
    if (!tolerant) report_fault(from, rule.c_str());
    if (state.trace->exhaustion.empty()) state.trace->exhaustion = fault_text(from, rule);
    bytes = size_ - top_;
  }
  const auto rounded = static_cast<std::uint32_t>(divide_up(bytes, block_bytes) * block_bytes);
  buffers_.push_back({expose(top_, rounded, static_cast<std::int32_t>(buffers_.size())), usage::free, 0});
  top_ += rounded;
  return buffers_.back().whole;
}

local_view unified_buffer::stack(const caller& from) {
  if (top_ >= stack_end_) fault(from, "the unified buffer is exhausted: no space is left for a temporary buffer");
  return expose(top_, stack_end_ - top_, -1);
}

int unified_buffer::add_queue(const caller& from, int depth, std::int64_t buffers, std::int64_t bytes) {
  if (buffers <= 0) fault(from, "a queue needs at least one buffer, not {}", buffers);
  const auto first = static_cast<int>(buffers_.size());
  for (std::int64_t index = 0; index < buffers; ++index) reserve(from, bytes);
  queues_.push_back({first, static_cast<int>(buffers), depth, 0, 0});
  return static_cast<int>(queues_.size()) - 1;
}

unified_buffer::queue_state& unified_buffer::queue_at(const caller& from, int queue) {
  if (queue < 0 || queue >= std::ssize(queues_)) fault(from, "the queue has no buffers: call InitBuffer first");
  return queues_[queue];
}

unified_buffer::buffer& unified_buffer::held_buffer(const caller& from, int queue, const local_view& tensor) {
  const queue_state& state = queue_at(from, queue);
  if (tensor.buffer < state.first || tensor.buffer >= state.first + state.count) {
    fault(from, "the tensor does not belong to this queue");
  }
  buffer& found = buffers_[tensor.buffer];
  if (found.state == usage::free) fault(from, "the tensor has already been freed to its queue");
  if (found.state == usage::queued) fault(from, "the tensor is still in the queue: call DeQue first");
  return found;
}

local_view unified_buffer::allocate(const caller& from, int queue) {
  queue_state& state = queue_at(from, queue);
  for (int tried = 0; tried < state.count; ++tried) {
    buffer& candidate = buffers_[state.first + state.next];
    state.next = (state.next + 1) % state.count;
    if (candidate.state == usage::free) {
      candidate.state = usage::held;
      return candidate.whole;
    }
  }
  fault(from, "the queue has no free buffer: all {} are in use", state.count);
}

void unified_buffer::enqueue(const caller& from, int queue, const local_view& tensor) {
  buffer& entry = held_buffer(from, queue, tensor);
  queue_state& state = queues_[queue];
  if (state.waiting == state.depth) fault(from, "the queue is full: its depth is {}", state.depth);
  ++state.waiting;
  entry.state = usage::queued;
  entry.queued_at = enqueued_++;
}

local_view unified_buffer::dequeue(const caller& from, int queue) {
  queue_state& state = queue_at(from, queue);
  if (state.waiting == 0) fault(from, "the queue is empty");
  const auto first = buffers_.begin() + state.first;
  buffer& oldest = *std::ranges::min_element(first, first + state.count, {}, [](const buffer& entry) {
    return entry.state == usage::queued ? entry.queued_at : UINT64_MAX;
  });
  --state.waiting;
  oldest.state = usage::held;
  return oldest.whole;
}

void unified_buffer::release(const caller& from, int queue, const local_view& tensor) {
  held_buffer(from, queue, tensor).state = usage::free;
}

queue_status unified_buffer::status(const caller& from, int queue) {
  const queue_state& state = queue_at(from, queue);
  const auto first = buffers_.begin() + state.first;
  return {state.waiting, std::ranges::count(first, first + state.count, usage::free, &buffer::state) != 0};
}

queue_status status_of_queue(const caller& from, int queue) { return core::current(from).memory.status(from, queue); }

void open_pipe(const caller& from, int arch, void* pipe) {
  core& state = core::current(from);
  if (arch != state.arch.id) fault(from, "the kernel was compiled for architecture {}", arch);
  state.memory.release_all();
  state.registers.pipe = pipe;
}

local_view reserve_buffer(const caller& from, std::int64_t bytes) {
  return core::current(from).memory.reserve(from, bytes);
}
local_view stack_buffer(const caller& from) { return core::current(from).memory.stack(from); }

int reserve_queue(const caller& from, int depth, std::int64_t buffers, std::int64_t bytes) {
  return core::current(from).memory.add_queue(from, depth, buffers, bytes);
}

local_view allocate_tensor(const caller& from, int queue) { return core::current(from).memory.allocate(from, queue); }
local_view dequeue_tensor(const caller& from, int queue) { return core::current(from).memory.dequeue(from, queue); }

void enqueue_tensor(const caller& from, int queue, const local_view& tensor) {
  core::current(from).memory.enqueue(from, queue, tensor);
}

void free_tensor(const caller& from, int queue, const local_view& tensor) {
  core::current(from).memory.release(from, queue, tensor);
}

}  // namespace ulpgate
