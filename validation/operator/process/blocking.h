// Finds, from outside its process, watched code that sleeps or waits for ever. A timer of processor time misses it, and
// one of elapsed time would blame it for a loaded machine.
#pragma once

#include <sys/types.h>

#include <chrono>

#include "validation/operator/process/watch.h"

namespace ulpgate {

class blocking_detector {
 public:
  static constexpr std::chrono::milliseconds interval{50};

  blocking_detector(pid_t process, const watch_record& record, double timeout)
      : process_(process), record_(&record), timeout_(timeout) {}

  // To be called about once an interval. Ends the process once it has been blocked within one watch for the timeout.
  void poll();

 private:
  using seconds = std::chrono::duration<double>;

  pid_t process_;
  const watch_record* record_;
  seconds timeout_;
  seconds blocked_{};
  std::chrono::steady_clock::time_point polled_ = std::chrono::steady_clock::now();
  seconds processor_time_{};
  std::uint64_t watch_events_ = 0;
};

}  // namespace ulpgate
