// Runs the host's tools.
#pragma once

#include <string>
#include <vector>

namespace ulpgate {

// A program's name and arguments, or some of them.
struct command_words : std::vector<std::string> {
  using vector::vector;

  friend command_words operator+(command_words first, const command_words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  }
};

struct program_output {
  bool succeeded;
  std::string text;  // Both streams.
};
program_output run_program(const command_words& words);

}  // namespace ulpgate
