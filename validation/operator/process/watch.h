// Watches users' code from within its process, and records what it was doing if it ends that process.
#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>
#include <functional>
#include <string>

namespace ulpgate {

// Names what this thread is running, for a crash report, and under run_isolated limits its time. `context` ends the
// report, as in ", with --shape 64". Both texts must outlive this.
class watched_code {
 public:
  watched_code(const char* what, const std::string& context, std::int64_t block = -1);
  ~watched_code();
  watched_code(const watched_code&) = delete;
  watched_code& operator=(const watched_code&) = delete;
};

// For watched code that is known to make progress.
void renew_time_limit();

// Also turns an exception of the code's own into a kernel_fault, to which the caller adds the context.
void run_watched(const char* what, const std::string& context, const std::function<void()>& code,
                 std::int64_t block = -1);

// In memory that a process shares with its parent.
struct watch_record {
  std::atomic<std::uint64_t> begun;  // These two count watched_code objects.
  std::atomic<std::uint64_t> ended;

  // Filled in by the thread that crashes or hangs.
  std::atomic_flag written;
  bool has_hung;
  char cause[2048];
  struct {
    char module[1024];
    std::uintptr_t offset;
  } frames[24];
};

// A watched thread that gets this has been blocked for too long. Other threads ignore it.
constexpr int blocked_signal = SIGALRM;

// From now on, a crash, a hang, an uncaught exception or a call of exit fills in the record and ends this process.
void record_crashes_in(watch_record& record, double timeout);

// After that, for a whole program: code outside a watch is the user's too, and exit is no fault.
void expect_own_main();

// While it lives, users' code can run in the main process: what it prints goes to standard error, and a call of exit
// is reported as a fault. Its static destructors never run.
class unisolated_scope {
 public:
  unisolated_scope();
  ~unisolated_scope();
  unisolated_scope(const unisolated_scope&) = delete;
  unisolated_scope& operator=(const unisolated_scope&) = delete;

 private:
  int standard_output_;
};

}  // namespace ulpgate
