// What a program with its own main asks of the library. A fault ends it with status 3, and a call that is not modelled
// with status 4.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>

#include "impl/core/call_site.h"

namespace ulpgate {

struct program_chip {
  int arch;
  int cores;
  bool auto_sync;
};

// For PlatformAscendC. Returns true, so that it can initialise a variable.
bool describe_platform(const program_chip& chip);

struct program_launch {
  program_chip chip;
  call_site site;
  std::int64_t blocks;
  void* stream;
};

struct launch_argument {
  const void* address = nullptr;  // Null unless it is a pointer.
  std::int64_t element_bytes = 1;
};

void run_launch(const program_launch& launch, std::initializer_list<launch_argument> arguments,
                const std::function<void()>& kernel);

// Lets the caller watch each block for a crash or a hang.
using block_runner = void (*)(const std::function<void()>& kernel, std::int64_t block);
void run_blocks_through(block_runner runner);

void* allocate_on_device(const caller& from, std::size_t bytes);
void free_on_device(const caller& from, void* address);

[[noreturn]] void end_as_unmodelled(const caller& from, const char* what);

}  // namespace ulpgate
