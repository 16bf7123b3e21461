// Which memory a finding is about, in words.
#pragma once

#include <string>

#include "impl/core/core.h"

namespace ulpgate {

// "elements 8..15 of y". `allocation` is null for a bare pointer.
std::string global_text(const launch_options& options, const std::byte* allocation, byte_range bytes);
// The same for either memory: "bytes 0..255 of the buffer from scale.h:20".
std::string memory_text(const core& state, const access& operand, byte_range bytes);

}  // namespace ulpgate
