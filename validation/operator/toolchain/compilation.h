// One run of the host's compiler on a source that may launch kernels with <<< >>>, also in its headers and macros.
#pragma once

#include <filesystem>

#include "validation/operator/process/program.h"

namespace ulpgate {

// `command` names neither the source nor the product.
program_output compile(const command_words& command, const std::filesystem::path& source,
                       const std::filesystem::path& product);

}  // namespace ulpgate
