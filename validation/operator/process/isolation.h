// Runs users' code in processes of its own, so that a crash or a hang becomes a report.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "validation/operator/process/error_kind.h"
#include "validation/operator/process/file_owners.h"
#include "validation/operator/process/watch.h"

namespace ulpgate {

struct isolation_settings {
  unsigned at_once = 1;  // Jobs.
  double timeout = 0;    // Seconds for one watched_code.
  file_owners owners;
  bool in_this_process = false;  // For a debugger. Then nothing is isolated.
};

struct isolated_result {
  std::optional<error_kind> failure;  // A crash or a hang is a kernel_fault.
  std::string text;                   // What the job returned, or else what happened to it, and where.
  bool has_hung = false;
};

// What ended a process, and at which of the user's lines. `status` is from waitpid.
std::string crash_report(const watch_record& record, int status, const file_owners& owners);

// What the jobs print is dropped. A job may isolate jobs of its own.
std::vector<isolated_result> run_isolated(std::size_t jobs, const isolation_settings& settings,
                                          const std::function<std::string(std::size_t)>& job);

}  // namespace ulpgate
