// Blocks run on threads, in order of their index. A block that waits at a barrier keeps its thread, and another
// thread takes its place, so all blocks can wait and a kernel without barriers starts no extra thread.
// After a barrier, and from its first atomic copy on, a block runs only when all lower ones have stopped. Results then
// do not depend on the threads.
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

class block_scheduler {
 public:
  block_scheduler(const architecture& arch, std::int64_t blocks, const std::function<void()>& kernel,
                  const launch_options& options)
      : arch_(arch), blocks_(blocks), kernel_(kernel), options_(options), progress_(blocks) {}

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

  void wait_for_all(const caller& from, std::int64_t block, std::int64_t participants) {
    if (const int cores = options_.cores != 0 ? options_.cores : arch_.most_cores; blocks_ > cores)
      fault(from, "{} blocks cannot all wait on {} cores, so a device would hang", blocks_, cores);
    if (participants < 0 || participants > blocks_)
      fault(from, "usedCores must be from 0 to {}, not {}", blocks_, participants);
    std::unique_lock lock(mutex_);
    if (next_block_ < blocks_) add_worker();
    stop(block, phase::at_barrier);
    await_turn(lock, block);
    if (failure_) throw abandoned{};
    if (first_absent_ < (participants == 0 ? blocks_ : participants))
      fault(from, "block {} ended without reaching this barrier", first_absent_);
  }

  void wait_for_turn(std::int64_t block) {
    std::unique_lock lock(mutex_);
    await_turn(lock, block);
  }

 private:
  struct abandoned : kernel_fault {
    abandoned() : kernel_fault("another block failed") {}
  };
  enum class phase : std::uint8_t { running, at_barrier, ended };
  struct progress {
    phase now = phase::running;
    std::condition_variable* wakes = nullptr;
  };

  void await_turn(std::unique_lock<std::mutex>& lock, std::int64_t block) {
    std::condition_variable mine;
    progress_[block].wakes = &mine;
    mine.wait(lock, [&] { return turn_ == block; });
    progress_[block].wakes = nullptr;
  }

  // A barrier opens when every block has arrived or ended, which makes the report of a missed one the same on every
  // run.
  void stop(std::int64_t block, phase reason) {
    progress_[block].now = reason;
    const auto first_in = [&](phase wanted, std::int64_t from) {
      return std::ranges::find(progress_.begin() + from, progress_.end(), wanted, &progress::now) - progress_.begin();
    };
    turn_ = first_in(phase::running, turn_);
    if (turn_ == blocks_) {
      first_absent_ = first_in(phase::ended, 0);
      for (progress& each : progress_) each.now = each.now == phase::at_barrier ? phase::running : each.now;
      turn_ = first_in(phase::running, 0);
    }
    if (turn_ < blocks_ && progress_[turn_].wakes != nullptr) progress_[turn_].wakes->notify_one();
  }

  void add_worker() {
    workers_.emplace_back([this] { work(); });
  }

  void work() {
    static thread_local unified_buffer memory;
    static thread_local queue_table queues;
    const default_float_environment environment;
    std::unique_lock lock(mutex_);
    while (next_block_ < blocks_) {
      instruction_trace trace;
      core state{arch_,
                 *this,
                 memory,
                 queues,
                 next_block_++,
                 blocks_,
                 options_,
                 options_.trace != nullptr ? &trace : nullptr,
                 {.saturating = options_.saturate.value_or(arch_.saturates_by_default)}};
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

  std::exception_ptr run_block(core& state) {
    state.memory.restart(arch_.ub_bytes, arch_.stack_end);
    state.queues.clear();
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

  const architecture& arch_;
  const std::int64_t blocks_;
  const std::function<void()>& kernel_;
  const launch_options& options_;

  std::mutex mutex_;
  std::vector<progress> progress_;
  std::int64_t next_block_ = 0;
  std::int64_t turn_ = 0;  // The lowest block that is running, or has yet to start.
  std::int64_t first_absent_ = 0;
  std::int64_t failed_block_ = most_blocks;
  std::exception_ptr failure_;
  std::list<std::jthread> workers_;
};

void core::wait_for_turn() const { scheduler.wait_for_turn(block_index); }

void wait_for_all_blocks(const caller& from, std::int64_t participants) {
  const core& state = core::current(from);
  state.scheduler.wait_for_all(from, state.block_index, participants);
}

void wait_through_memory(const caller& from, const global_view& counters, const local_view& copy,
                         std::int64_t participants) {
  const core& state = core::current(from);
  const std::int64_t bytes = block_bytes * (participants > 0 ? participants : state.block_count);
  check_tensor(state, from, "ubWorkspace", copy, bytes);
  if (bytes > counters.end)
    fault(from, "gmWorkspace is out of bounds: the call needs {} bytes and it holds {}", bytes, counters.end);
  fill_with_poison(copy.data, bytes);
  wait_for_all_blocks(from, participants);
}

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
