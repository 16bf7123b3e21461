// The flags that make the host's compiler read a source as the device's does.
#pragma once

#include "impl/arch/architecture.h"
#include "validation/operator/process/program.h"

namespace ulpgate {

command_words device_language();

// The macros by which the device compiler names the architecture.
command_words macros_of(const architecture& arch);

// For the link of a module with kernels, so that none of them computes with the host's C library.
command_words without_host_math();

}  // namespace ulpgate
