// Finds two blocks that touch the same global memory, one of them writing, with no barrier or signal between. Blocks
// only log what they do. The logs are sorted and compared when none runs, so the threads' order plays no part.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "impl/sync/global_use.h"
#include "impl/sync/rewrites.h"

namespace ulpgate {

class core_races {
 public:
  core_races(const architecture& arch, const launch_options& options) : arch_(arch), options_(options) {}

  // From any thread.
  void add(std::vector<logged_use> uses);
  void exempt(byte_range bytes);
  rewrite_detector rewrites;

  // For the block whose turn it is.
  void send(const block_signal& signal, peer_clocks clocks);
  const peer_clocks& clocks_of(const block_signal& signal) const { return signals_.at(signal); }

  // Compares all that was logged, and forgets what the barrier orders.
  void close_interval(finding_list& findings);
  // Of the interval before the last barrier.
  std::span<const logged_use> last_writes() const { return last_writes_; }

 private:
  void compare(const logged_use& a, const logged_use& b, finding_list& findings) const;

  const architecture& arch_;
  const launch_options& options_;
  std::mutex mutex_;
  std::vector<logged_use> uses_;
  std::vector<logged_use> last_writes_;
  interval_set exempt_;
  std::map<block_signal, peer_clocks> signals_;
};

}  // namespace ulpgate
