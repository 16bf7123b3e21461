#include "validation/operator/process/watch.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <cstring>
#include <memory>

#include "impl/core/launch.h"

namespace ulpgate {
namespace {

constexpr int timeout_signal = SIGVTALRM;
constexpr int status_of_fault = 3;

watch_record* own_record = nullptr;
double time_limit = 0;
bool whole_program = false;

// What the handler needs on each thread: a stack for when the thread's own has overflowed, and a timer.
struct thread_watch {
  thread_watch() {
    const stack_t spare{.ss_sp = stack.get(), .ss_size = stack_bytes};
    sigaltstack(&spare, nullptr);
    sigevent event{.sigev_signo = timeout_signal, .sigev_notify = SIGEV_THREAD_ID};
    event._sigev_un._tid = gettid();
    timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer);
  }
  ~thread_watch() {
    timer_delete(timer);
    const stack_t none{.ss_flags = SS_DISABLE};
    sigaltstack(&none, nullptr);
  }
  thread_watch(const thread_watch&) = delete;
  thread_watch& operator=(const thread_watch&) = delete;

  void limit_to(double seconds) const {
    const itimerspec limit{{}, {static_cast<time_t>(seconds), static_cast<long>(std::fmod(seconds, 1) * 1e9)}};
    timer_settime(timer, 0, &limit, nullptr);
  }

  static constexpr std::size_t stack_bytes = 1 << 17;
  std::unique_ptr<char[]> stack{new char[stack_bytes]};
  timer_t timer{};
};

thread_local std::unique_ptr<thread_watch> own_watch;

thread_local struct {
  const char* what = nullptr;  // Null outside a watch.
  const char* context = "";
  std::int64_t block = -1;
} activity;

// It does not allocate, since the heap may be what broke.
template <class... Arguments>
void describe_crash(char (&text)[sizeof watch_record::cause], const char* otherwise,
                    fmt::format_string<Arguments...> event, Arguments&&... arguments) {
  char* end = text;
  const auto room = [&] { return static_cast<std::size_t>(std::end(text) - 1 - end); };
  end = fmt::format_to_n(end, room(), "{} ", activity.what != nullptr ? activity.what : otherwise).out;
  end = fmt::format_to_n(end, room(), event, std::forward<Arguments>(arguments)...).out;
  if (activity.block >= 0) end = fmt::format_to_n(end, room(), " (block {})", activity.block).out;
  *fmt::format_to_n(end, room(), "{}", activity.context).out = '\0';
}

// The first thread to crash writes the record. Any other waits here until the process ends.
watch_record& claim_record() {
  while (own_record->written.test_and_set()) pause();
  return *own_record;
}

// The process ends here, so it does not matter that some of these calls are not safe in a handler.
[[noreturn]] void record_frames_and_exit(watch_record& record, const void* trampoline = nullptr) {
  void* addresses[std::extent_v<decltype(watch_record::frames)>];
  const int count = backtrace(addresses, std::size(addresses));
  for (int at = 0; at < count; ++at) {
    Dl_info module{};
    if (dladdr(addresses[at], &module) == 0) continue;
    std::strncpy(record.frames[at].module, module.dli_fname, sizeof record.frames[at].module - 1);
    // A return address may belong to the line after its call. The address after the signal's trampoline is not one.
    const bool is_exact = at > 0 && addresses[at - 1] == trampoline;
    record.frames[at].offset =
        static_cast<char*>(addresses[at]) - static_cast<char*>(module.dli_fbase) - (is_exact ? 0 : 1);
  }
  _exit(EXIT_FAILURE);
}

const char* unwatched_code() {
  return whole_program ? "the program" : "ulpgate itself, perhaps on memory that the operator had overwritten,";
}

void on_signal(int signal) {
  if (signal == blocked_signal && activity.what == nullptr) return;
  watch_record& record = claim_record();
  if (signal == timeout_signal || signal == blocked_signal) {
    record.has_hung = true;
    describe_crash(record.cause, unwatched_code(), "hangs: it was still {} after {} s, which --timeout sets",
                   signal == timeout_signal ? "running" : "waiting", time_limit);
  } else {
    describe_crash(record.cause, unwatched_code(), "crashed: {}", strsignal(signal));
  }
  record_frames_and_exit(record, __builtin_return_address(0));
}

std::string current_exception_text() {
  try {
    throw;
  } catch (const std::exception& error) {
    return fmt::format("threw an exception: {}", error.what());
  } catch (...) {
    return "threw an exception that is not a std::exception";
  }
}

void on_terminate() {
  watch_record& record = claim_record();
  describe_crash(record.cause, whole_program ? "the program" : "the operator", "{}",
                 std::current_exception() ? current_exception_text() : "called std::terminate");
  record_frames_and_exit(record);
}

void on_isolated_exit(int status, void* /*unused*/) {
  watch_record& record = claim_record();
  describe_crash(record.cause, "the operator", "called exit({})", status);
  record_frames_and_exit(record);
}

void on_unisolated_exit(int status, void* /*unused*/) {
  char cause[sizeof watch_record::cause];
  describe_crash(cause, "the operator", "called exit({})", status);
  std::fflush(stdout);
  std::fprintf(stderr, "ulpgate: %s\n", cause);
  _exit(status_of_fault);
}

void skip_earlier_exit_handlers(int status, void* /*unused*/) {
  std::fflush(nullptr);
  _exit(status);
}

}  // namespace

watched_code::watched_code(const char* what, const std::string& context, std::int64_t block) {
  activity = {what, context.c_str(), block};
  if (own_record == nullptr) return;
  if (own_watch == nullptr) own_watch = std::make_unique<thread_watch>();
  ++own_record->begun;
  own_watch->limit_to(time_limit);
}

watched_code::~watched_code() {
  if (own_record != nullptr) {
    own_watch->limit_to(0);
    ++own_record->ended;
  }
  activity = {};
}

void renew_time_limit() {
  if (own_record != nullptr) own_watch->limit_to(time_limit);
}

void run_watched(const char* what, const std::string& context, const std::function<void()>& code, std::int64_t block) {
  const watched_code watch(what, context, block);
  try {
    code();
  } catch (const kernel_fault&) {
    throw;
  } catch (const unavailable_call&) {
    throw;
  } catch (...) {
    throw kernel_fault(
        fmt::format("{} {}{}", what, current_exception_text(), block < 0 ? "" : fmt::format(" (block {})", block)));
  }
}

void record_crashes_in(watch_record& record, double timeout) {
  own_record = &record;
  time_limit = timeout;
  own_watch.reset();  // A timer does not survive a fork.
  void* unused = nullptr;
  backtrace(&unused, 1);  // Loads the unwinder now.
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK | SA_RESTART;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, timeout_signal, blocked_signal})
    sigaction(signal, &action, nullptr);
  std::set_terminate(on_terminate);
  on_exit(on_isolated_exit, nullptr);
}

void expect_own_main() {
  whole_program = true;
  on_exit(skip_earlier_exit_handlers, nullptr);
}

unisolated_scope::unisolated_scope() : standard_output_(dup(STDOUT_FILENO)) {
  std::fflush(stdout);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  on_exit(on_unisolated_exit, nullptr);
}

unisolated_scope::~unisolated_scope() {
  std::fflush(stdout);
  dup2(standard_output_, STDOUT_FILENO);
  close(standard_output_);
  on_exit(skip_earlier_exit_handlers, nullptr);  // The last to be registered runs first.
}

}  // namespace ulpgate
