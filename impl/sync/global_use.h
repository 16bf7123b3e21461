// What a block did to global memory, as the check between cores needs it.
#pragma once

#include <memory>
#include <vector>

#include "impl/sync/pipe_clocks.h"

namespace ulpgate {

// For each block, what is known to be complete on it. Null until a block takes a signal.
using peer_clocks = std::shared_ptr<const std::vector<vector_clock>>;

enum class global_action : std::uint8_t {
  copy_in,
  copy_out,
  atomic,
  scalar_load,
  scalar_store,
  write_back,  // Of a whole line of the scalar cache.
};
constexpr int global_action_count = static_cast<int>(global_action::write_back) + 1;

constexpr epoch never_complete = UINT64_MAX;

struct global_use {
  global_action action;
  caller from;
  const std::byte* allocation;
  peer_clocks peers;  // As it started.
  bool is_rounded_up = false;
  bool is_left_in_cache = false;  // A store that was not cleaned before the last barrier.
  bool is_cleaned = true;
  std::uint64_t stored = 0;  // A bit for each byte of a line.

  bool operator==(const global_use& other) const {
    return from.site == other.from.site && allocation == other.allocation && peers == other.peers &&
           stored == other.stored && is_left_in_cache == other.is_left_in_cache && is_cleaned == other.is_cleaned;
  }
  bool is_read() const { return action == global_action::copy_in || action == global_action::scalar_load; }
  pipe_id pipe() const {
    if (action == global_action::copy_in) return pipe_id::mte2;
    return action == global_action::copy_out || action == global_action::atomic ? pipe_id::mte3 : pipe_id::scalar;
  }
};

struct logged_use : global_use {
  byte_range bytes;
  std::int64_t block;
  epoch when;                   // It is complete with this epoch of its pipe.
  bool skips_barriers = false;  // Its block has ended, so no later barrier orders it.
};

}  // namespace ulpgate
