// Whose fault an exception is. That decides the exit status, so it is what passes between processes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "impl/core/launch.h"
#include "validation/usage_error.h"

namespace ulpgate {

// What the operator uses and the model lacks. The command line ends with status 4.
class unsupported_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class error_kind : std::uint8_t { usage, kernel_fault, unsupported, internal };

inline error_kind kind_of(const std::exception& error) {
  if (dynamic_cast<const std::invalid_argument*>(&error) != nullptr ||
      dynamic_cast<const std::filesystem::filesystem_error*>(&error) != nullptr)
    return error_kind::usage;
  if (dynamic_cast<const kernel_fault*>(&error) != nullptr) return error_kind::kernel_fault;
  if (dynamic_cast<const unsupported_error*>(&error) != nullptr ||
      dynamic_cast<const unavailable_call*>(&error) != nullptr)
    return error_kind::unsupported;
  return error_kind::internal;
}

[[noreturn]] inline void throw_error(error_kind kind, const std::string& cause) {
  switch (kind) {
    case error_kind::usage: throw usage_error("{}", cause);
    case error_kind::kernel_fault: throw kernel_fault(cause);
    case error_kind::unsupported: throw unsupported_error(cause);
    case error_kind::internal: break;
  }
  throw std::runtime_error(cause);
}

}  // namespace ulpgate
