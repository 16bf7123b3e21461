// Tells whether host code takes a rank for granted.
#pragma once

#include <functional>

namespace ulpgate {

// Whether `host_code` reads an axis that its shape does not have. It is stopped there, by an exception that it may
// turn into any other.
bool reads_missing_axis(const std::function<void()>& host_code);

}  // namespace ulpgate
