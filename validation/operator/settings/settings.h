// An operator's ulpgate.toml: options, by their long names, for one case or for several.
#pragma once

#include "validation/operator/options/bare_kernel.h"

namespace ulpgate {

constexpr const char* settings_name = "ulpgate.toml";

// One use of an option.
struct setting {
  std::string option;  // Without the hyphens.
  std::string value;
};

struct operator_case {
  std::string name;  // Empty in a file without cases.
  std::vector<setting> settings;
  std::optional<bare_kernel> bare;
};

// In the file's order. A directory without the file has one case, with nothing in it.
std::vector<operator_case> read_cases(const std::filesystem::path& directory, const std::vector<std::string>& options);

// Those of `earlier` that `later` does not override. A NAME=VALUE overrides that name, and another value all.
std::vector<setting> not_overridden(std::vector<setting> earlier, const std::vector<setting>& later);

}  // namespace ulpgate
