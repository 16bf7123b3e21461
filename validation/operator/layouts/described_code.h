// Writes the code that makes a bare kernel an operator like any other: a definition, a tiling function and a call.
#pragma once

#include "validation/operator/options/options.h"

namespace ulpgate {

// The host source registers a shape function under this name, which sets the shapes of the inputs that state one.
constexpr const char* input_shapes_function = "the inputs' shapes";

std::vector<std::string> inputs_with_stated_shapes(const bare_kernel& kernel);

// Without its namespace and its template arguments.
std::string entry_name_of(const bare_kernel& kernel);

std::string host_source_for(const bare_kernel& kernel, const operator_options& options);

// Defines ulpgate_enter, as call_of_entry does. `entry` has any template arguments.
std::string call_of_described(const bare_kernel& kernel, const std::string& entry);

}  // namespace ulpgate
