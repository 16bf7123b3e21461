// The directories of headers that an operator's own build would have, though nobody names them.
#pragma once

#include "validation/operator/options/options.h"

namespace ulpgate {

// The user's come first.
std::vector<std::string> include_paths_for(const operator_options& options);

}  // namespace ulpgate
