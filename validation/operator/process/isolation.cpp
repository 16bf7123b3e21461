#include "validation/operator/process/isolation.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/algorithm/string.hpp>
#include <cstring>
#include <list>
#include <system_error>

#include "validation/files/disk.h"
#include "validation/operator/process/blocking.h"
#include "validation/operator/process/program.h"

namespace ulpgate {
namespace {

isolated_result outcome_of(const std::function<std::string()>& job) {
  try {
    return {.text = job()};
  } catch (const std::exception& error) {
    return {.failure = kind_of(error), .text = error.what()};
  }
}

// The innermost line that is the user's, in a module that we built.
std::string source_line(const watch_record& record, const file_owners& owners) {
  for (const auto& [module, offset] : record.frames) {
    if (!owners.is_generated(module)) continue;
    std::vector<std::string> lines;
    boost::split(lines, run_program({"addr2line", "--inlines", "--exe", module, fmt::format("{:#x}", offset)}).text,
                 boost::is_any_of("\n"));
    for (const std::string& line : lines) {
      if (line.starts_with('/') && owners.is_users(line)) return line.substr(0, line.find(" (discriminator")) + ": ";
    }
  }
  return "";
}

// A process that runs one job.
class child {
 public:
  child(const std::function<std::string()>& job, const isolation_settings& settings, isolated_result& result)
      : settings_(settings),
        result_(result),
        shared_(static_cast<shared_state*>(
            mmap(nullptr, sizeof *shared_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))),
        answer_(memfd_create("answer", MFD_CLOEXEC)),
        id_(start(job)),
        detector_(id_, shared_->watches, settings.timeout) {}
  ~child() {
    close(exit_pipe_[0]);
    close(answer_);
    munmap(shared_, sizeof *shared_);
  }
  child(const child&) = delete;
  child& operator=(const child&) = delete;

  // It becomes ready as the process ends.
  pollfd exit_pipe() const { return {.fd = exit_pipe_[0], .events = POLLIN}; }

  // Whether it has ended, and its result is in place.
  bool collect() {
    int status = 0;
    if (waitpid(id_, &status, WNOHANG) == 0) {
      detector_.poll();
      return false;
    }
    result_ = shared_->has_answered
                  ? isolated_result{shared_->failure, read_text(fmt::format("/proc/self/fd/{}", answer_))}
                  : isolated_result{error_kind::kernel_fault, crash_report(shared_->watches, status, settings_.owners),
                                    shared_->watches.has_hung};
    return true;
  }

 private:
  struct shared_state {
    watch_record watches;
    bool has_answered;
    std::optional<error_kind> failure;
  };

  pid_t start(const std::function<std::string()>& job) {
    std::fflush(nullptr);
    const pid_t id = shared_ == MAP_FAILED || answer_ < 0 || pipe2(exit_pipe_, O_CLOEXEC) != 0 ? -1 : fork();
    if (id < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
    if (id == 0) answer_and_exit(job);
    close(exit_pipe_[1]);
    return id;
  }

  [[noreturn]] void answer_and_exit(const std::function<std::string()>& job) const noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const int nowhere = open("/dev/null", O_WRONLY);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
    record_crashes_in(shared_->watches, settings_.timeout);
    const isolated_result outcome = outcome_of(job);
    shared_->failure = outcome.failure;
    shared_->has_answered = write(answer_, outcome.text.data(), outcome.text.size()) == std::ssize(outcome.text);
    _exit(EXIT_SUCCESS);
  }

  const isolation_settings& settings_;
  isolated_result& result_;
  shared_state* shared_;
  int answer_;
  int exit_pipe_[2] = {-1, -1};
  pid_t id_;
  blocking_detector detector_;
};

void wait_briefly(const std::list<child>& running) {
  std::vector<pollfd> exit_pipes;
  for (const child& each : running) exit_pipes.push_back(each.exit_pipe());
  // A process closes its files a moment before it can be collected.
  if (poll(exit_pipes.data(), exit_pipes.size(), blocking_detector::interval.count()) > 0) usleep(500);
}

}  // namespace

std::string crash_report(const watch_record& record, int status, const file_owners& owners) {
  if (record.cause[0] != '\0') return source_line(record, owners) + record.cause;
  return WIFSIGNALED(status) ? fmt::format("the process was ended: {}", strsignal(WTERMSIG(status)))
                             : fmt::format("the operator ended the process with status {}", WEXITSTATUS(status));
}

std::vector<isolated_result> run_isolated(std::size_t jobs, const isolation_settings& settings,
                                          const std::function<std::string(std::size_t)>& job) {
  std::vector<isolated_result> results(jobs);
  if (settings.in_this_process) {
    const unisolated_scope scope;
    for (std::size_t at = 0; at < jobs; ++at) results[at] = outcome_of([&] { return job(at); });
    return results;
  }
  std::list<child> running;
  for (std::size_t next = 0; next < jobs || !running.empty();) {
    for (; next < jobs && running.size() < settings.at_once; ++next)
      running.emplace_back([&] { return job(next); }, settings, results[next]);
    wait_briefly(running);
    running.remove_if([](child& each) { return each.collect(); });
  }
  return results;
}

}  // namespace ulpgate
