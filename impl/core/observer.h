// What watches a launch: each call with its pipe, line and bytes, and each step of synchronisation.
#pragma once

#include <memory>
#include <variant>

#include "impl/core/access.h"

namespace ulpgate {

struct flag_set {
  pipe_pair pipes;
  int id;
};
struct flag_awaited {
  pipe_pair pipes;
  int id;
};
// The target waits for all that the source was given so far. It may be the source itself.
struct pipes_ordered {
  pipe_pair pipes;
};
struct all_pipes_finished {};

struct mutex_acquired {
  pipe_id pipe;
  int id;
  bool by_queue = false;  // Queues do not pair these with their releases.
};
struct mutex_released {
  pipe_id pipe;
  int id;
  bool by_queue = false;
};

// One signal from a block to others.
struct block_signal {
  enum class medium : std::uint8_t { memory, flag };
  medium through;
  std::int64_t block;
  int id;
  std::int64_t sequence = 0;  // How many such signals came before.
  auto operator<=>(const block_signal&) const = default;
};
struct signal_sent {
  pipe_id pipe;
  block_signal signal;
};
struct signal_received {
  pipe_id pipe;
  block_signal signal;
};
// The library passes signals through these bytes, which every block may clear beforehand.
struct signal_memory_used {
  byte_range bytes;
};
struct barrier_reached {};
struct barrier_passed {};

struct cache_cleaned {
  const global_view* line;  // Null for all lines.
};

using sync_event =
    std::variant<flag_set, flag_awaited, pipes_ordered, all_pipes_finished, mutex_acquired, mutex_released, signal_sent,
                 signal_received, signal_memory_used, barrier_reached, barrier_passed, cache_cleaned>;

struct core;

// Of one block. It is called on that block's thread, and must not throw.
class observer {
 public:
  virtual ~observer() = default;

  // The operands have passed their checks. `after` is left out if the call faults.
  virtual void before(const issued_call& call) = 0;
  // Asked next, but not for a scalar access. If it is true, the call computes and moves nothing. This may throw.
  virtual bool skips(const issued_call& /*call*/) { return false; }
  virtual void after(const issued_call& /*call*/) {}
  virtual void synchronise(const caller& /*from*/, const sync_event& /*event*/) {}
  virtual void block_ended(bool /*faulted*/) {}
};

class launch_observer {
 public:
  virtual ~launch_observer() = default;

  // From any thread, as a block starts.
  virtual std::unique_ptr<observer> watch(core& state) = 0;
  // No block is running.
  virtual void barrier_opened() {}
};

}  // namespace ulpgate
