#pragma once

#include "validation/files/names.h"

namespace ulpgate {

// As find_dtype, for the elements of a file. A bool is a byte there, and is scored as the integer 0 or 1.
inline std::optional<dtype> find_stored_dtype(std::string_view name) {
  return folded(name.substr(name.rfind('.') + 1)) == "bool" ? dtype::u8 : find_dtype(name);
}

}  // namespace ulpgate
