// Turns kernel<<<settings>>>(arguments), which is not C++, into a call of ulpgate::launch_of.
#pragma once

#include <string>
#include <string_view>

namespace ulpgate {

// For code as the preprocessor leaves it. Everything stays on its line. What is no whole launch is left as it is, for
// the compiler to refuse.
std::string with_launches_as_calls(std::string_view code);

}  // namespace ulpgate
