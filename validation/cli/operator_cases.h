// Turns the directories that `kernel` is given into cases, each with all of its options.
#pragma once

#include "validation/cli/commands.h"
#include "validation/operator/settings/settings.h"

namespace ulpgate::cli {

struct typed_kernel_command {
  std::vector<std::string> directories;
  std::vector<std::string> cases;    // Those of --case.
  std::vector<std::string> options;  // The long names that a file may have.
  std::vector<setting> settings;     // The options that were typed. One that is not repeated has no value here.
};

// `parse` reads some more words before those that were typed.
std::vector<arguments> operator_cases_of(const typed_kernel_command& typed,
                                         const std::function<arguments(const std::vector<std::string>& words)>& parse);

}  // namespace ulpgate::cli
