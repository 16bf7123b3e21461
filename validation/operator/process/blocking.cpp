#include "validation/operator/process/blocking.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <utility>
#include <vector>

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::seconds time_to_record_hang{5};

std::vector<fs::path> threads_of(pid_t process) {
  std::vector<fs::path> threads;
  std::error_code ended;
  for (fs::directory_iterator next(fmt::format("/proc/{}/task", process), ended); !ended && next != fs::end(next);
       next.increment(ended))
    threads.push_back(next->path());
  return threads;
}

// A thread does not count as asleep while it is running, waiting for a processor or a disk, or stopped by its user.
bool sleeps(const fs::path& thread) {
  std::string status;
  std::getline(std::ifstream(thread / "stat"), status);
  const std::size_t name_end = status.rfind(") ");
  return name_end != std::string::npos && status[name_end + 2] == 'S';
}

std::chrono::nanoseconds processor_time_of(pid_t process) {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

}  // namespace

void blocking_detector::poll() {
  const auto now = std::chrono::steady_clock::now();
  if (now - polled_ < interval) return;
  // A long gap means that this process was stopped too.
  const seconds elapsed = std::min<seconds>(now - std::exchange(polled_, now), 2 * interval);
  const seconds before = std::exchange(processor_time_, processor_time_of(process_));
  const std::uint64_t ended = record_->ended;
  const std::uint64_t begun = record_->begun;
  if (std::exchange(watch_events_, begun + ended) != begun + ended || begun == ended) {
    blocked_ = {};
    return;
  }
  // A block at a barrier sleeps too, but then another thread runs.
  const std::vector<fs::path> threads = threads_of(process_);
  if (processor_time_ - before > elapsed / 4 || !std::ranges::all_of(threads, sleeps)) return;
  blocked_ += elapsed;
  if (blocked_ > timeout_ + time_to_record_hang) kill(process_, SIGKILL);
  if (blocked_ <= timeout_) return;
  for (const fs::path& thread : threads) tgkill(process_, std::stoi(thread.filename()), blocked_signal);
}

}  // namespace ulpgate
