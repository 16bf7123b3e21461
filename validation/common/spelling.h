// Helps with a name that was mistyped.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ulpgate {

// "did you mean 'x'?" if one of the `known` names is near, and otherwise a list of them.
std::string suggestion_for(std::string_view typed, const std::vector<std::string>& known);

}  // namespace ulpgate
