// The calls by which blocks wait for each other, and clean their scalar caches.
#include <algorithm>
#include <cstring>

#include "impl/core/issue.h"
#include "impl/core/scheduler.h"

namespace ulpgate {
namespace {

constexpr int cross_core_flags = 16;

// The library waits for all pipes before and after it passes a signal through the two tensors.
void use_signal_memory(core& state, const caller& from, const signal_memory& memory, std::int64_t counter_bytes,
                       std::int64_t copied_bytes) {
  issue(state, from, all_pipes_finished{});
  issue(state, from, pipe_id::vector, {overwrites("ubWorkspace", &memory.copy, copied_bytes)},
        [&] { fill_with_poison(memory.copy.data, copied_bytes); });
  if (counter_bytes > memory.counters.end)
    fault(from, "gmWorkspace is out of bounds: the call needs {} bytes and it holds {}", counter_bytes,
          memory.counters.end);
  issue(state, from, signal_memory_used{{memory.counters.data, memory.counters.data + counter_bytes}});
  issue(state, from, all_pipes_finished{});
}

block_signal signal_in_memory(core& state, const caller& from, const signal_memory& memory, std::int64_t block,
                              int id) {
  if (block < 0 || block >= state.block_count)
    fault(from, "blockIdx must be from 0 to {}, not {}", state.block_count - 1, block);
  if (id < 0) fault(from, "eventID must not be negative, but is {}", id);
  use_signal_memory(state, from, memory, block_bytes * (id * state.block_count + block + 1), block_bytes);
  return {block_signal::medium::memory, block, id};
}

block_signal flag_of(const caller& from, std::int64_t block, const cross_core_flag& flag) {
  if (flag.id < 0 || flag.id >= cross_core_flags)
    fault(from, "flagId must be from 0 to {}, not {}", cross_core_flags - 1, flag.id);
  return {block_signal::medium::flag, block, flag.id};
}

block_signal numbered(block_signal signal, std::int64_t sequence) {
  signal.sequence = sequence;
  return signal;
}

void pass_barrier(core& state, const caller& from, std::int64_t participants) {
  issue(state, from, all_pipes_finished{});
  issue(state, from, barrier_reached{});
  state.scheduler.wait_for_all(from, state.block_index, participants);
  issue(state, from, barrier_passed{});
}

// A block adds 1 to the first word of its 32 bytes, and waits until the participants' sum is that value times their
// number. So any start will do that is the same for all. Otherwise the highest waits for ever, or another not at all.
void raise_counters(core& state, const caller& from, const global_view& memory, std::int64_t first, std::int64_t end) {
  range_list counters;
  for (std::int64_t block = first; block < end; ++block)
    counters.add(memory.data + block * block_bytes, sizeof(std::uint32_t));
  const auto operand = [&](use how) {
    return access{.role = "gmWorkspace", .how = how, .bytes = {counters, end * block_bytes}, .global = &memory};
  };
  std::vector<std::uint32_t> values(end - first);
  issue(state, from, pipe_id::mte2, {operand(use::read)}, [&] {
    for (std::size_t at = 0; at < values.size(); ++at)
      std::memcpy(&values[at], counters.ranges[at].first, sizeof values[at]);
  });
  if (const auto odd = std::ranges::adjacent_find(values, std::not_equal_to()); odd != values.end()) {
    fault(from,
          "gmWorkspace must start as zeros: the counter of block {} is {} and the next is {}, so a device would hang "
          "or not wait",
          odd - values.begin(), odd[0], odd[1]);
  }
  order_pipes(state, from, pipe_id::mte2, pipe_id::mte3);
  const std::uint32_t raised = values[0] + 1;
  issue(state, from, pipe_id::mte3, {operand(use::write)}, [&] {
    for (const byte_range& counter : counters.ranges) std::memcpy(counter.first, &raised, sizeof raised);
  });
  issue(state, from, all_pipes_finished{});
}

}  // namespace

void wait_for_all_blocks(const caller& from) { pass_barrier(core::current(from), from, 0); }

void wait_for_counters(const caller& from, const signal_memory& memory, std::int64_t participants) {
  core& state = core::current(from);
  if (state.arch.soft_sync == soft_barrier::own_pipes) return issue(state, from, all_pipes_finished{});
  const std::int64_t counted = participants > 0 ? participants : state.block_count;
  const std::int64_t used = std::max(counted, state.block_index + 1);
  const std::int64_t copied = state.arch.soft_sync == soft_barrier::counters_by_block ? used : counted;
  use_signal_memory(state, from, memory, used * block_bytes, copied * block_bytes);
  pass_barrier(state, from, participants);
  // Every block may zero the whole workspace first, so the library stores its first count again and again. Here the
  // counters rise once all have arrived, by the block that goes on first.
  if (state.block_index == 0) raise_counters(state, from, memory.counters, 0, counted);
  if (state.block_index >= counted) raise_counters(state, from, memory.counters, state.block_index, used);
}

void set_block_signal(const caller& from, const signal_memory& memory, std::int64_t block, int id) {
  core& state = core::current(from);
  const block_signal signal = signal_in_memory(state, from, memory, block, id);
  auto& counts = state.scheduler.signals;
  if (!state.scheduler.wait_until(from, state.block_index, [&] { return counts[signal].sent == counts[signal].taken; }))
    fault(from, "event {} is still set, and no IBWait will take it, so a device would hang", id);
  issue(state, from, signal_sent{pipe_id::scalar, numbered(signal, counts[signal].sent++)});
}

void wait_for_block_signal(const caller& from, const signal_memory& memory, std::int64_t block, int id) {
  core& state = core::current(from);
  const block_signal signal = signal_in_memory(state, from, memory, block, id);
  auto& counts = state.scheduler.signals;
  if (!state.scheduler.wait_until(from, state.block_index, [&] { return counts[signal].sent > counts[signal].taken; }))
    fault(from, "no IBSet will set event {} of block {}, so a device would hang", id, block);
  issue(state, from, signal_received{pipe_id::scalar, numbered(signal, counts[signal].taken++)});
}

void set_cross_core_flag(const caller& from, const cross_core_flag& flag) {
  core& state = core::current(from);
  const block_signal own = flag_of(from, state.block_index, flag);
  state.scheduler.wait_for_turn(state.block_index);
  signal_count& count = state.scheduler.signals[own];
  if (count.sent - count.taken == cross_core_flags - 1)
    fault(from, "flag {} is set {} times with no wait, and its counter overflows", flag.id, cross_core_flags);
  count.mode = flag.mode;
  issue(state, from, signal_sent{flag.pipe, numbered(own, count.sent++)});
}

void wait_for_cross_core_flag(const caller& from, const cross_core_flag& flag) {
  core& state = core::current(from);
  auto& counts = state.scheduler.signals;
  state.scheduler.wait_for_turn(state.block_index);
  signal_count& own = counts[flag_of(from, state.block_index, flag)];
  // The set decides the group, since a wait need not name its mode.
  const std::int64_t first = own.mode == 1 ? state.block_index / 2 * 2 : 0;
  const std::int64_t end = own.mode == 1 ? std::min(first + 2, state.block_count) : state.block_count;
  std::int64_t missing = first;
  const auto have_all_set = [&] {
    while (missing < end && counts[flag_of(from, missing, flag)].sent > own.taken) ++missing;
    return missing == end;
  };
  if (!state.scheduler.wait_until(from, state.block_index, have_all_set))
    fault(from, "block {} will not set flag {}, so a device would hang", missing, flag.id);
  const pipe_id waiting = state.arch.cross_core_wait_blocks_all ? pipe_id::scalar : flag.pipe;
  for (std::int64_t block = first; block < end; ++block)
    issue(state, from, signal_received{waiting, numbered(flag_of(from, block, flag), own.taken)});
  ++own.taken;
}

void clean_scalar_cache(const caller& from, const global_view* line) {
  issue(core::current(from), from, cache_cleaned{line});
}

}  // namespace ulpgate
