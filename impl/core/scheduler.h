// Blocks run on threads, in order of their index. A block that waits keeps its thread, and another thread takes its
// place, so all blocks can wait and a kernel without barriers starts no extra thread. After it has waited, and from its
// first atomic copy or signal on, a block runs only when all lower ones have stopped. Results then do not depend on the
// threads.
#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "impl/core/core.h"

namespace ulpgate {

constexpr std::int64_t most_blocks = 65535;

// How often a block's signal has been sent, and how often a wait has taken it.
struct signal_count {
  std::int64_t sent = 0;
  std::int64_t taken = 0;
  int mode = -1;  // Of the last CrossCoreSetFlag.
};

class block_scheduler {
 public:
  block_scheduler(const architecture& arch, std::int64_t blocks, const std::function<void()>& kernel,
                  const launch_options& options, std::span<launch_observer* const> observers)
      : arch_(arch), blocks_(blocks), kernel_(kernel), options_(options), observers_(observers), progress_(blocks) {}

  // If blocks fail, throws what the lowest of them threw.
  void run();

  void wait_for_all(const caller& from, std::int64_t block, std::int64_t participants);
  // Returns once every lower block has ended or waits.
  void wait_for_turn(std::int64_t block);
  // Returns in the block's turn. False if no block can ever make it ready.
  bool wait_until(const caller& from, std::int64_t block, const std::function<bool()>& is_ready);

  // Only for the block whose turn it is.
  std::map<block_signal, signal_count> signals;

 private:
  enum class phase : std::uint8_t { running, awaiting_signal, at_barrier, ended };
  struct progress {
    phase now = phase::running;
    std::condition_variable* wakes = nullptr;
    const std::function<bool()>* is_ready = nullptr;
  };

  void require_a_core_each(const caller& from) const;
  void await_turn(std::unique_lock<std::mutex>& lock, std::int64_t block);
  void suspend(std::unique_lock<std::mutex>& lock, std::int64_t block, phase reason);
  void stop(std::int64_t block, phase reason);
  void start_round();
  std::int64_t first_in(phase wanted, std::int64_t from = 0) const;
  void add_worker();
  void work();
  std::exception_ptr run_block(core& state);

  const architecture& arch_;
  const std::int64_t blocks_;
  const std::function<void()>& kernel_;
  const launch_options& options_;
  std::span<launch_observer* const> observers_;

  std::mutex mutex_;
  std::vector<progress> progress_;
  std::int64_t next_block_ = 0;
  std::int64_t turn_ = 0;  // The lowest block that is running, or has yet to start.
  std::int64_t first_absent_ = 0;
  bool is_deadlocked_ = false;
  std::int64_t failed_block_ = most_blocks;
  std::exception_ptr failure_;
  std::list<std::jthread> workers_;
};

}  // namespace ulpgate
