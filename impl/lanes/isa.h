// The host instruction set. Every choice gives the same bits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ulpgate {

// Those that this binary and this processor both have, best first. The last is "scalar".
std::vector<std::string> available_isas();

std::string current_isa();

// For the whole process, while no other thread computes. False if the name is not available.
bool use_isa(std::string_view name);

}  // namespace ulpgate
