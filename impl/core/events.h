// The ids with which one pipe signals another: a few flags for each pair of pipes, and from 3510 on the mutexes.
#pragma once

#include <array>
#include <cstdint>

#include "impl/core/sync_calls.h"

namespace ulpgate {

constexpr int pipe_count = 4;
constexpr int most_event_ids = 8;
constexpr int mutex_count = 28;

constexpr int index_of(pipe_id pipe) { return static_cast<int>(pipe); }
constexpr int index_of(pipe_pair pipes) { return index_of(pipes.source) * pipe_count + index_of(pipes.target); }
constexpr pipe_pair reversed(pipe_pair pipes) { return {pipes.target, pipes.source}; }

const char* name_of(pipe_id pipe);  // The vendor's.

class event_pool {
 public:
  int next(const caller& from, pipe_pair pipes) const;
  int take(const caller& from, pipe_pair pipes);
  void release(pipe_pair pipes, int id) { taken_[index_of(pipes)] &= ~(1U << id); }

  int take_mutex(const caller& from);
  void release_mutex(int id) { taken_mutexes_ &= ~(1U << id); }

 private:
  std::array<std::uint8_t, pipe_count * pipe_count> taken_{};  // A bit for each id.
  std::uint32_t taken_mutexes_ = 0;
};

}  // namespace ulpgate
