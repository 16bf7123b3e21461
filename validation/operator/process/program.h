// Runs the host's tools.
#pragma once

#include <string>
#include <vector>

namespace ulpgate {

struct program_output {
  bool succeeded;
  std::string text;  // Both streams.
};
program_output run_program(const std::vector<std::string>& words);

}  // namespace ulpgate
