// Builds a program that has its own main: whole, or one source at a time for the user's build system.
#pragma once

#include <string>
#include <vector>

#include "validation/operator/toolchain/compiler.h"

namespace ulpgate {

struct program_target {
  std::string arch;  // Or a chip.
  bool auto_sync = true;
};

// A module whose variable `ulpgate_main` points to the program's main, or is null.
std::filesystem::path build_program(const compiler& tools, const std::vector<std::string>& sources,
                                    const program_target& target, bool debug);

// Runs a compiler's command that has `-c SOURCE` and `-o OBJECT`.
program_output compile_for_program(command_words command, const program_target& target);

}  // namespace ulpgate
