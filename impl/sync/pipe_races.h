// Finds two calls of one core that touch the same bytes, one of them writing, and that nothing orders.
//
// For each byte it keeps each pipe's last read and last write. After a race it adds the missing order, so that one
// cause is one finding.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "impl/sync/interval_map.h"
#include "impl/sync/pipe_clocks.h"

namespace ulpgate {

class pipe_races {
 public:
  pipe_races(const core& state, pipe_clocks& clocks, finding_list& findings)
      : state_(state), clocks_(clocks), findings_(findings) {}

  void before(const issued_call& call);
  void after(const issued_call& call);
  void check_end();

 private:
  struct last_use {
    caller from;
    epoch when;
    use how;
    bool operator==(const last_use& other) const {
      return when == other.when && how == other.how && from.site == other.from.site;
    }
  };
  // It is split into ranges only when a later call may race with it.
  struct use_with_gaps {
    byte_range extent;
    kept_lanes lanes;
    last_use last;
  };
  struct history {
    std::vector<use_with_gaps> with_gaps;  // In order.
    std::size_t distinct_with_gaps = 0;
    interval_map<last_use> reads;
    interval_map<last_use> writes;
    std::size_t compacted_size = 0;
  };
  struct race {
    severity level;
    pipe_id pipe;  // Of the earlier call.
    last_use earlier;
    const access* operand;
    byte_range bytes;
  };
  struct rewrite {
    race found;
    std::vector<std::byte> old_bytes;
  };
  using last_epochs = std::array<epoch, pipe_count>;

  history& history_of(const access& operand, pipe_id pipe) {
    return (operand.global != nullptr ? global_ : local_)[index_of(pipe)];
  }
  last_epochs& last_epochs_of(const access& operand);
  void insert_automatic_flags(const access& operand);
  bool may_race(pipe_id earlier, pipe_id later) const;
  std::optional<race> gravest_race(const issued_call& call, pipe_id earlier);
  void report(const issued_call& call, const race& found);
  void check_queue_state(const issued_call& call, const access& operand);
  void remember(const issued_call& call, const access& operand);
  static void remember_with_gaps(history& uses, const use_with_gaps& current);
  void compact(history& uses, pipe_id pipe);

  const core& state_;
  pipe_clocks& clocks_;
  finding_list& findings_;
  std::array<history, pipe_count> local_;
  std::array<history, pipe_count> global_;
  last_epochs last_call_{};
  std::array<pipe_id, pipe_count> latest_first_ = std::to_array(all_pipes);  // By their last calls.
  caller last_copy_out_{};
  std::vector<rewrite> rewrites_;  // Of the current call.

  // For the compiler's flags. The first local entry is for tensors that are in no buffer.
  std::vector<last_epochs> by_buffer_ = std::vector<last_epochs>(1);
  std::map<const std::byte*, last_epochs> by_allocation_;
};

}  // namespace ulpgate
