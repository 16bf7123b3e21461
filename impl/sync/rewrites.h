// Which bytes of global memory were given two different values since the last barrier. That does not depend on the
// order of the writes, so blocks may run side by side.
#pragma once

#include <mutex>
#include <shared_mutex>
#include <vector>

#include "impl/sync/interval_map.h"

namespace ulpgate {

class rewrite_detector {
 public:
  // It lives from before a write until after it. Writes to fresh bytes do not wait for each other.
  class write {
   public:
    write(rewrite_detector& detector, const access& operand);
    ~write();
    write(const write&) = delete;
    write& operator=(const write&) = delete;

   private:
    rewrite_detector& detector_;
    std::shared_lock<std::shared_mutex> shared_;
    std::unique_lock<std::shared_mutex> exclusive_;
    std::vector<std::pair<std::byte*, std::vector<std::byte>>> old_bytes_;
  };

  // These are for when no block runs.
  bool has_two_values(byte_range bytes) const { return contested_.touches(bytes); }
  void clear();

 private:
  std::mutex index_mutex_;
  std::shared_mutex memory_mutex_;
  interval_set written_;
  interval_set contested_;
};

}  // namespace ulpgate
