// Why a function of the host code failed, in its own words.
#pragma once

#include <string>

namespace ulpgate {

// The first error that this thread has logged since the last call. Later ones only pass it on.
std::string take_host_error();

}  // namespace ulpgate
