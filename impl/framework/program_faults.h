// How the runtime of a whole program reports. It throws nothing, since the program could catch that and go on.
#pragma once

#include <string>

#include "impl/core/call_site.h"

namespace ulpgate {

enum class program_end : unsigned char { fault = 3, unmodelled = 4 };

[[noreturn]] void end_program(program_end status, const std::string& message);

// As "file:line: function: text".
std::string message_about(const caller& from, const std::string& text);

[[noreturn]] void end_for_misuse(const caller& from, const std::string& rule);

// A launch in a loop would repeat it, so `message` is printed only for the first of each cause.
void warn_once(const std::string& cause, const std::string& message);

}  // namespace ulpgate
