// Collects one block's uses of global memory, and what it learns from other blocks' signals.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "impl/sync/core_races.h"
#include "impl/sync/scalar_cache.h"

namespace ulpgate {

class block_log {
 public:
  block_log(const core& state, pipe_clocks& clocks, core_races& races, finding_list& findings);

  void before(const issued_call& call);
  void after() { write_.reset(); }

  void operator()(const caller& from, const signal_sent& sent);
  void operator()(const caller& from, const signal_received& received);
  void operator()(const caller& /*from*/, const signal_memory_used& used) { races_.exempt(used.bytes); }
  void operator()(const caller& from, const barrier_reached& step);
  void operator()(const caller& /*from*/, const barrier_passed& /*step*/) {
    cache_.note_writes_of_others(races_.last_writes());
  }
  void operator()(const caller& /*from*/, const cache_cleaned& cleaned) { cache_.clean(cleaned.line); }
  void end();

 private:
  void log(byte_range bytes, const global_use& done);
  // Later uses may overwrite these, and are ordered differently.
  void close_segment();
  const peer_clocks& peers_known_to(pipe_id pipe) const { return peers_[clocks_.known_to(pipe).signals]; }

  const core& state_;
  pipe_clocks& clocks_;
  core_races& races_;
  scalar_cache cache_;
  std::array<interval_map<global_use>, global_action_count> segment_;
  std::array<epoch, pipe_count> last_use_{};
  std::vector<logged_use> closed_;           // Since the last barrier.
  std::vector<peer_clocks> peers_{nullptr};  // After each signal.
  std::optional<rewrite_detector::write> write_;
};

}  // namespace ulpgate
