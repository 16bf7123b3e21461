// Reads the keys of ulpgate.toml that describe a bare kernel.
#pragma once

#include <functional>

#include "validation/operator/options/bare_kernel.h"
#include "validation/operator/settings/toml_file.h"

namespace ulpgate {

std::vector<std::string> description_keys();

// `value_of` gives a key's value in one case, or null. Empty if the case has none of these keys.
std::optional<bare_kernel> read_description(const toml_file& file,
                                            const std::function<const toml::node*(const char* key)>& value_of);

}  // namespace ulpgate
