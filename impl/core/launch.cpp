// Blocks run on threads, in order of their index. A block that waits at a barrier keeps its thread, and another
// thread takes its place, so any number of blocks can wait and a kernel without barriers starts no extra thread.
#include "impl/core/launch.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <thread>

#include "impl/arch/chips.h"
#include "impl/arch/table.h"
#include "impl/core/core.h"
#include "impl/numeric/float_environment.h"

namespace ulpgate {

constexpr std::int64_t most_blocks = 65535;
constexpr std::int64_t most_waiting_blocks = 1024;

class block_scheduler {
 public:
  block_scheduler(const architecture& arch, std::int64_t blocks, const std::function<void()>& kernel,
                  const launch_options& options)
      : arch_(arch), blocks_(blocks), kernel_(kernel), options_(options) {}

  void run() {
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

  void wait_for_all(const caller& from) {
    if (blocks_ > most_waiting_blocks) fault(from, "at most {} blocks can wait at a barrier", most_waiting_blocks);
    std::unique_lock lock(mutex_);
    const std::uint64_t round = barrier_round_;
    if (++waiting_ == blocks_) {
      waiting_ = 0;
      ++barrier_round_;
    } else if (next_block_ < blocks_) {
      add_worker();
    }
    changed_.notify_all();
    // Waiting for every other block to arrive or end makes the report the same on every run.
    changed_.wait(lock, [&] { return barrier_round_ != round || waiting_ + finished_ == blocks_; });
    if (barrier_round_ != round) return;
    if (failed_before_barrier_) throw abandoned{};
    fault(from, "block {} ended without reaching this barrier", first_finished_);
  }

 private:
  struct abandoned {};

  void add_worker() {
    workers_.emplace_back([this] { work(); });
  }

  void work() {
    static thread_local unified_buffer memory;
    const default_float_environment environment;
    std::unique_lock lock(mutex_);
    while (next_block_ < blocks_) {
      instruction_trace trace;
      core state{arch_,
                 *this,
                 memory,
                 next_block_++,
                 blocks_,
                 options_.saturate.value_or(arch_.saturates_by_default),
                 options_.captured,
                 options_.trace != nullptr ? &trace : nullptr};
      lock.unlock();
      const std::exception_ptr failure = run_block(state);
      lock.lock();
      for (const instruction& step : trace.steps) options_.trace->add(step);
      finish(state.block_index, failure);
    }
  }

  std::exception_ptr run_block(core& state) {
    state.memory.restart(arch_.ub_bytes, arch_.stack_end);
    core::running = &state;
    std::exception_ptr failure;
    try {
      kernel_();
    } catch (const abandoned&) {  // Another block's failure is the cause, and is the one reported.
    } catch (...) {
      failure = std::current_exception();
    }
    core::running = nullptr;
    return failure;
  }

  void finish(std::int64_t block, const std::exception_ptr& failure) {
    if (failure && block < failed_block_) {
      failure_ = failure;
      failed_block_ = block;
    }
    if (waiting_ + finished_ < blocks_) {  // Otherwise the block was counted as waiting, at a barrier that broke.
      ++finished_;
      first_finished_ = std::min(first_finished_, block);
      failed_before_barrier_ = failed_before_barrier_ || failure;
    }
    changed_.notify_all();
  }

  const architecture& arch_;
  const std::int64_t blocks_;
  const std::function<void()>& kernel_;
  const launch_options& options_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::int64_t next_block_ = 0;
  std::int64_t waiting_ = 0;
  std::int64_t finished_ = 0;
  std::int64_t first_finished_ = most_blocks;
  std::uint64_t barrier_round_ = 0;
  bool failed_before_barrier_ = false;
  std::int64_t failed_block_ = most_blocks;
  std::exception_ptr failure_;
  std::list<std::jthread> workers_;
};

void wait_for_all_blocks(const caller& from) { core::current(from).scheduler.wait_for_all(from); }

void launch_on(int arch, std::int64_t block_count, const std::function<void()>& kernel, const launch_options& options) {
  const int index = architecture_index(arch);
  if (index < 0) throw std::invalid_argument(fmt::format("launch: there is no architecture {}", arch));
  const architecture& row = architectures[index];
  if (core::running != nullptr) throw std::invalid_argument("launch: a kernel cannot launch another");
  if (block_count < 1 || block_count > most_blocks) {
    throw std::invalid_argument(fmt::format("launch: blockDim must be from 1 to {}, not {}", most_blocks, block_count));
  }
  if (!options.chip.empty() && find_architecture(options.chip) != &row) {
    throw std::invalid_argument(fmt::format("launch: '{}' is not a chip of architecture {}", options.chip, row.id));
  }
  if (!row.can_switch_saturation && options.saturate == !row.saturates_by_default) {
    throw std::invalid_argument(fmt::format("launch: architecture {} always saturates", row.id));
  }
  block_scheduler(row, block_count, kernel, options).run();
}

}  // namespace ulpgate
