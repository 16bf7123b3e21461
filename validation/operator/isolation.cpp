#include "validation/operator/isolation.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <csignal>
#include <cstring>
#include <map>
#include <memory>

#include "validation/files/disk.h"
#include "validation/operator/compiler.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

constexpr int timeout_signal = SIGVTALRM;
constexpr int most_frames = 24;

// A child fills this in as it dies. The memory is shared with its parent.
struct last_words {
  std::atomic_flag written;
  bool finished;
  int signal;
  std::int64_t block;
  char what[128];
  char occasion[512];
  struct {
    char module[1024];
    std::uintptr_t offset;
  } frames[most_frames];
};

last_words* own_words = nullptr;
double time_limit = 0;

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

const thread_watch& own_watch() {
  thread_local const thread_watch watch;
  return watch;
}

thread_local struct {
  const char* what = "ulpgate itself, perhaps on memory that the operator had overwritten,";
  const char* occasion = "";
  std::int64_t block = -1;
} activity;

// The process ends here, so it does not matter that some of these calls are not safe in a handler.
void record_and_die(int signal) {
  while (own_words->written.test_and_set()) pause();
  own_words->signal = signal;
  own_words->block = activity.block;
  std::strncpy(own_words->what, activity.what, sizeof own_words->what - 1);
  std::strncpy(own_words->occasion, activity.occasion, sizeof own_words->occasion - 1);
  void* addresses[most_frames];
  const int count = backtrace(addresses, most_frames);
  for (int at = 0; at < count; ++at) {
    Dl_info module{};
    if (dladdr(addresses[at], &module) == 0) continue;
    std::strncpy(own_words->frames[at].module, module.dli_fname, sizeof own_words->frames[at].module - 1);
    // After this handler, the system's trampoline and the interrupted instruction come return addresses, which may
    // belong to the line after their call.
    own_words->frames[at].offset =
        static_cast<char*>(addresses[at]) - static_cast<char*>(module.dli_fbase) - (at > 2 ? 1 : 0);
  }
  _exit(EXIT_FAILURE);
}

[[noreturn]] void be_child(last_words* words, int answer, const std::function<std::string()>& job) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  own_words = words;
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  void* unused = nullptr;
  backtrace(&unused, 1);  // Loads the unwinder now.
  struct sigaction action {};
  action.sa_handler = record_and_die;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, timeout_signal})
    sigaction(signal, &action, nullptr);

  const std::string text = job();
  words->finished = write(answer, text.data(), text.size()) == std::ssize(text);
  _exit(EXIT_SUCCESS);
}

// The innermost line that is the user's: in a module that we built, and in neither our headers nor the system's.
std::string source_line(const last_words& words) {
  for (const auto& [module, offset] : words.frames) {
    if (!boost::contains(module, "/builds-")) continue;
    std::vector<std::string> lines;
    boost::split(lines, run_program({"addr2line", "--inlines", "--exe", module, fmt::format("{:#x}", offset)}).text,
                 boost::is_any_of("\n"));
    for (const std::string& line : lines) {
      const bool ours = line.starts_with(shipped_path(ULPGATE_HEADERS_FROM_BIN).string()) ||
                        boost::contains(line, "/builds-") || boost::contains(line, "/c++/") ||
                        boost::contains(line, "/Eigen/");
      if (line.starts_with('/') && !ours && !line.starts_with("/usr/include"))
        return line.substr(0, line.find(" (discriminator")) + ": ";
    }
  }
  return "";
}

std::string obituary(const last_words& words, int status) {
  if (words.signal == 0)
    return WIFSIGNALED(status) ? fmt::format("the process was ended: {}", strsignal(WTERMSIG(status)))
                               : fmt::format("the operator called exit({})", WEXITSTATUS(status));
  const std::string event =
      words.signal == timeout_signal
          ? fmt::format("hangs: it was still running after {} s, which --timeout sets", time_limit)
          : fmt::format("crashed: {}", strsignal(words.signal));
  return fmt::format("{}{} {}{}{}", source_line(words), words.what, event,
                     words.block < 0 ? "" : fmt::format(" (block {})", words.block), words.occasion);
}

}  // namespace

std::vector<isolated_result> run_isolated(std::size_t jobs, unsigned at_once, double timeout,
                                          const std::function<std::string(std::size_t)>& job) {
  struct child {
    std::size_t number;
    last_words* words;
    int answer;
  };
  time_limit = timeout;
  std::vector<isolated_result> results(jobs);
  std::map<pid_t, child> running;
  std::fflush(nullptr);
  for (std::size_t next = 0; next < jobs || !running.empty();) {
    if (next < jobs && running.size() < at_once) {
      void* shared = mmap(nullptr, sizeof(last_words), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
      const int answer = memfd_create("answer", MFD_CLOEXEC);
      const pid_t id = shared == MAP_FAILED || answer < 0 ? -1 : fork();
      if (id < 0) throw usage_error("cannot start a process: {}", std::string(std::strerror(errno)));
      if (id == 0) be_child(static_cast<last_words*>(shared), answer, [&]() noexcept { return job(next); });
      running[id] = {next++, static_cast<last_words*>(shared), answer};
      continue;
    }
    int status = 0;
    const auto ended = running.extract(wait(&status));
    if (!ended) continue;
    const auto [number, words, answer] = ended.mapped();
    results[number] = {words->finished,
                       words->finished ? read_text(fmt::format("/proc/self/fd/{}", answer)) : obituary(*words, status)};
    close(answer);
    munmap(words, sizeof *words);
  }
  return results;
}

watched_code::watched_code(const char* what, const std::string& occasion, std::int64_t block) {
  if (own_words == nullptr) return;
  activity = {what, occasion.c_str(), block};
  own_watch().limit_to(time_limit);
}

watched_code::~watched_code() {
  if (own_words == nullptr) return;
  own_watch().limit_to(0);
  activity = {};
}

}  // namespace ulpgate
