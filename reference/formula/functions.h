// The functions that a formula can call.
#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "reference/formula/operation.h"
#include "reference/formula/reduction.h"

namespace ulpgate::reference {

struct function_row {
  std::string_view names;       // The first is the one that messages show.
  std::string_view parameters;  // In Python's order. One that may be left out is NAME=DEFAULT.
  // Text is a formula of the parameters. Its reductions run along the caller's axes, and keep them.
  std::variant<operation, direction, reducer, std::string_view> meaning;
};

// Case and underscores do not count, nor does the f of C's expf. Null if there is none.
const function_row* find_function(std::string_view name);
std::string function_names();

// NumPy and PyTorch name some parameters differently.
std::string_view parameter_for(std::string_view keyword);

}  // namespace ulpgate::reference
