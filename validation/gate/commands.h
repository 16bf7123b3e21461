// The commands that repeat a failure.
#pragma once

#include "validation/files/cell_text.h"

namespace ulpgate {

std::string run_command(const cell& one, std::string_view depth);
// Shows the one input where there is one, and otherwise measures the cell again.
std::string reproduce_command(const cell& one, const std::optional<element>& found, std::string_view depth);

}  // namespace ulpgate
