// Runs users' code in processes of its own, so that a crash or a hang becomes a report.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace ulpgate {

struct isolated_result {
  bool ended;        // Normally.
  std::string text;  // What the job returned, or else what happened to it, and where.
};

// Up to `at_once` jobs run together. What they print is dropped.
std::vector<isolated_result> run_isolated(std::size_t jobs, unsigned at_once, double timeout,
                                          const std::function<std::string(std::size_t)>& job);

// Says, for as long as it lives, what this thread is doing, and limits its processor time. It does nothing outside
// run_isolated. The texts must outlive it.
class watched_code {
 public:
  watched_code(const char* what, const std::string& occasion, std::int64_t block = -1);
  ~watched_code();
  watched_code(const watched_code&) = delete;
  watched_code& operator=(const watched_code&) = delete;
};

}  // namespace ulpgate
