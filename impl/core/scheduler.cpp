#include "impl/core/scheduler.h"

#include <algorithm>

#include "impl/numeric/float_environment.h"

namespace ulpgate {
namespace {

struct abandoned : kernel_fault {
  abandoned() : kernel_fault("another block failed") {}
};

}  // namespace

void block_scheduler::run() {
  const std::int64_t wanted = blocks_ == 1            ? 1
                              : options_.threads != 0 ? options_.threads
                                                      : std::thread::hardware_concurrency();
  {
    const std::scoped_lock lock(mutex_);
    for (std::int64_t started = 1; started < std::min(wanted, blocks_); ++started) add_worker();
  }
  work();
  // Workers are added only while blocks remain to be started, and none remain now.
  workers_.clear();
  if (failure_) std::rethrow_exception(failure_);
}

void block_scheduler::require_a_core_each(const caller& from) const {
  if (const int cores = options_.cores != 0 ? options_.cores : arch_.most_cores; blocks_ > cores)
    fault(from, "{} blocks cannot all wait on {} cores, so a device would hang", blocks_, cores);
}

void block_scheduler::wait_for_all(const caller& from, std::int64_t block, std::int64_t participants) {
  require_a_core_each(from);
  if (participants < 0 || participants > blocks_)
    fault(from, "usedCores must be from 0 to {}, not {}", blocks_, participants);
  std::unique_lock lock(mutex_);
  suspend(lock, block, phase::at_barrier);
  if (first_absent_ < (participants == 0 ? blocks_ : participants))
    fault(from, "block {} ended without reaching this barrier", first_absent_);
}

void block_scheduler::wait_for_turn(std::int64_t block) {
  std::unique_lock lock(mutex_);
  await_turn(lock, block);
}

bool block_scheduler::wait_until(const caller& from, std::int64_t block, const std::function<bool()>& is_ready) {
  require_a_core_each(from);
  std::unique_lock lock(mutex_);
  await_turn(lock, block);
  progress_[block].is_ready = &is_ready;
  while (!is_ready() && !is_deadlocked_) suspend(lock, block, phase::awaiting_signal);
  return is_ready();
}

void block_scheduler::await_turn(std::unique_lock<std::mutex>& lock, std::int64_t block) {
  std::condition_variable mine;
  progress_[block].wakes = &mine;
  mine.wait(lock, [&] { return turn_ == block; });
  progress_[block].wakes = nullptr;
}

void block_scheduler::suspend(std::unique_lock<std::mutex>& lock, std::int64_t block, phase reason) {
  if (next_block_ < blocks_) add_worker();
  stop(block, reason);
  await_turn(lock, block);
  if (failure_) throw abandoned{};
}

std::int64_t block_scheduler::first_in(phase wanted, std::int64_t from) const {
  return std::ranges::find(progress_.begin() + from, progress_.end(), wanted, &progress::now) - progress_.begin();
}

void block_scheduler::stop(std::int64_t block, phase reason) {
  progress_[block].now = reason;
  turn_ = first_in(phase::running, turn_);
  if (turn_ == blocks_) start_round();
  if (turn_ < blocks_ && progress_[turn_].wakes != nullptr) progress_[turn_].wakes->notify_one();
}

// Nothing is decided until every block has stopped, so the report of a missed barrier or signal is the same on every
// run.
void block_scheduler::start_round() {
  const auto resume = [&](phase reason, auto may_run) {
    for (progress& each : progress_) {
      if (each.now == reason && may_run(each)) each.now = phase::running;
    }
    turn_ = first_in(phase::running);
  };
  const auto always = [](const progress&) { return true; };
  if (first_in(phase::awaiting_signal) != blocks_) {
    resume(phase::awaiting_signal, [](const progress& each) { return (*each.is_ready)(); });
    is_deadlocked_ = turn_ == blocks_;
    if (is_deadlocked_) resume(phase::awaiting_signal, always);
  } else if (first_in(phase::at_barrier) != blocks_) {
    first_absent_ = first_in(phase::ended);
    for (launch_observer* each : observers_) each->barrier_opened();
    resume(phase::at_barrier, always);
  }
}

void block_scheduler::add_worker() {
  workers_.emplace_back([this] { work(); });
}

void block_scheduler::work() {
  static thread_local unified_buffer memory;
  static thread_local queue_table queues;
  const default_float_environment environment;
  std::unique_lock lock(mutex_);
  while (next_block_ < blocks_) {
    instruction_trace trace;
    core state{.arch = arch_,
               .scheduler = *this,
               .memory = memory,
               .queues = queues,
               .block_index = next_block_++,
               .block_count = blocks_,
               .options = options_,
               .trace = options_.trace != nullptr ? &trace : nullptr,
               .registers = {.saturating = options_.saturate.value_or(arch_.saturates_by_default)}};
    lock.unlock();
    const std::exception_ptr failure = run_block(state);
    lock.lock();
    if (options_.trace != nullptr) options_.trace->merge(trace);
    if (failure && state.block_index < failed_block_) {
      failure_ = failure;
      failed_block_ = state.block_index;
    }
    stop(state.block_index, phase::ended);
  }
}

std::exception_ptr block_scheduler::run_block(core& state) {
  state.memory.restart(arch_.ub_bytes, arch_.stack_end);
  state.queues.clear();
  for (launch_observer* each : observers_) state.observers.push_back(each->watch(state));
  core::running = &state;
  scalars_are_observed = state.is_observed();
  std::exception_ptr failure;
  bool faulted = true;
  try {
    kernel_();
    state.references.resolve(state);
    faulted = false;
  } catch (const abandoned&) {  // Another block's failure is the cause, and is the one reported.
  } catch (...) {
    failure = std::current_exception();
  }
  for (const auto& each : state.observers) each->block_ended(faulted);
  scalars_are_observed = false;
  core::running = nullptr;
  return failure;
}

}  // namespace ulpgate
