// What each pipe of a core knows to be complete, as vector clocks.
//
// A pipe's calls are counted in epochs, and an epoch ends when the pipe sets a flag or the like. The kernel's own order
// is one valid schedule, so a single pass finds all that is ordered in every schedule. The scalar unit issues every
// call, so what it has waited for precedes all later calls. Its own loads and stores do not.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "impl/core/core.h"
#include "impl/sync/finding.h"

namespace ulpgate {

using epoch = std::uint64_t;

constexpr pipe_id all_pipes[] = {pipe_id::scalar, pipe_id::vector, pipe_id::mte2, pipe_id::mte3};

struct vector_clock {
  std::array<epoch, pipe_count> complete{};  // The last such epoch of each pipe.
  std::uint64_t signals = 0;                 // How many of the signals that the core took from others.

  epoch operator[](pipe_id pipe) const { return complete[index_of(pipe)]; }
  void join(const vector_clock& other) {
    for (int pipe = 0; pipe < pipe_count; ++pipe) complete[pipe] = std::max(complete[pipe], other.complete[pipe]);
    signals = std::max(signals, other.signals);
  }
};

// As a kernel writes them, to go before `site`.
std::string advice_to_order(const core& state, const call_site& site, pipe_pair pipes);

class pipe_clocks {
 public:
  pipe_clocks(const core& state, finding_list& findings) : state_(state), findings_(findings) {}

  epoch now(pipe_id pipe) const { return now_[index_of(pipe)]; }
  // What is complete before the pipe's next call starts.
  const vector_clock& known_to(pipe_id pipe) const { return known_[index_of(pipe)]; }

  // Ends the pipe's epoch, and returns what is complete once its calls so far are.
  vector_clock publish(pipe_id pipe);
  void learn(pipe_id pipe, const vector_clock& clock);
  void order(pipe_pair pipes) { learn(pipes.target, publish(pipes.source)); }

  // In order. A pipe can never tell two epochs apart unless one of these lies between them, or is the first.
  std::vector<epoch> distinct_epochs(pipe_id pipe) const;

  void operator()(const caller& from, const flag_set& set);
  void operator()(const caller& from, const flag_awaited& wait);
  void operator()(const caller& /*from*/, const pipes_ordered& step) { order(step.pipes); }
  void operator()(const caller& from, const all_pipes_finished& step);
  void operator()(const caller& from, const mutex_acquired& step);
  void operator()(const caller& from, const mutex_released& step);
  void check_end();

 private:
  struct flag {
    vector_clock clock;
    int sets = 0;  // That no wait has taken.
    caller last_set{};
  };
  struct mutex {
    vector_clock clock;
    std::optional<pipe_id> holder;
    caller lock{};
  };

  flag& flag_of(pipe_pair pipes, int id);
  void report_mutex(const caller& from, const std::string& description);

  const core& state_;
  finding_list& findings_;
  std::array<epoch, pipe_count> now_{1, 1, 1, 1};
  std::array<vector_clock, pipe_count> known_{};
  std::array<std::vector<flag>, pipe_count * pipe_count> flags_;
  std::vector<mutex> mutexes_;
};

}  // namespace ulpgate
