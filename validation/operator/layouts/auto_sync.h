// Whether an operator's own build lets the compiler insert synchronisation.
#pragma once

#include <string>

#include "validation/operator/layouts/signature.h"

namespace ulpgate {

struct auto_sync_setting {
  bool is_on = true;
  // False if it may well be on: an experimental operator is off only by its name's entry in the repository's
  // configuration, or the setting hangs on something that the CMake files do not decide.
  bool is_certain = true;
  std::string source;  // A file and line, from the project's root; "--auto-sync"; or "the default".
};

// Throws a usage_error if a file that may hold the setting cannot be parsed.
auto_sync_setting auto_sync_of(const signature& op, const operator_options& options);

}  // namespace ulpgate
