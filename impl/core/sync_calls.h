// The calls that order pipes and cores, as the thin headers make them. Kernels include this, so it stays C++17.
#pragma once

#include <cstdint>

#include "impl/core/calls.h"

namespace ulpgate {

// The units of a vector core that work side by side. MTE2 copies into the unified buffer, and MTE3 out of it.
enum class pipe_id : std::uint8_t { scalar, vector, mte2, mte3 };

struct pipe_pair {
  pipe_id source;
  pipe_id target;
};

// From one pipe to another.
enum class HardEvent : std::uint8_t {
  MTE2_V,
  V_MTE2,
  MTE3_V,
  V_MTE3,
  V_V,
  MTE3_MTE2,
  MTE2_MTE3,
  S_V,
  V_S,
  S_MTE2,
  MTE2_S,
  S_MTE3,
  MTE3_S,
  MAX
};

pipe_pair pipes_of(HardEvent event);

// The lowest id that is free. Only the second takes it.
int next_event_id(const caller& from, pipe_pair pipes);
int take_event_id(const caller& from, pipe_pair pipes);
void release_event_id(const caller& from, pipe_pair pipes, int id);

void set_pipe_flag(const caller& from, pipe_pair pipes, int id);
void wait_for_pipe_flag(const caller& from, pipe_pair pipes, int id);
void wait_for_pipe(const caller& from, pipe_id pipe);  // Only that pipe waits.
void wait_for_all_pipes(const caller& from);

int take_mutex_id(const caller& from);
void release_mutex_id(const caller& from, int id);
void lock_mutex(const caller& from, pipe_id pipe, int id);
void unlock_mutex(const caller& from, pipe_id pipe, int id);

// Each block has 32 bytes of either tensor, through which a device passes the signals.
struct signal_memory {
  global_view counters;
  local_view copy;
};

void wait_for_all_blocks(const caller& from);
// Blocks from `participants` on need not arrive; 0 means that all must.
void wait_for_counters(const caller& from, const signal_memory& memory, std::int64_t participants);

// IBSet and IBWait. A signal is taken by one wait, and is not set again before that.
void set_block_signal(const caller& from, const signal_memory& memory, std::int64_t block, int id);
void wait_for_block_signal(const caller& from, const signal_memory& memory, std::int64_t block, int id);

// A wait ends when each block of the group has set the flag: all blocks in mode 0, and two neighbours in mode 1.
struct cross_core_flag {
  int mode;
  pipe_id pipe;
  int id;
};
void set_cross_core_flag(const caller& from, const cross_core_flag& flag);
void wait_for_cross_core_flag(const caller& from, const cross_core_flag& flag);

// Writes back and drops the line at the tensor's start, or with null all lines.
void clean_scalar_cache(const caller& from, const global_view* line);

}  // namespace ulpgate
