// Runs a program that build_program made, with this process's streams and directory.
#pragma once

#include "validation/operator/toolchain/compiler.h"

namespace ulpgate {

// Returns its exit status, and throws a kernel_fault if it crashes or a block hangs. `words` start with its name.
int run_main(const std::filesystem::path& module, command_words words, const file_owners& owners, double timeout);

// For a debugger. Nothing is caught, and this process ends with the program.
[[noreturn]] void become_program(const std::filesystem::path& module, command_words words);

}  // namespace ulpgate
