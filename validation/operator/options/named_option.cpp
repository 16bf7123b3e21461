#include "validation/operator/options/named_option.h"

#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <filesystem>

namespace ulpgate {

option_entry split_entry(const std::string& typed) {
  const std::size_t sign = typed.find('=');
  const std::string name =
      sign == std::string::npos || typed[sign + 1] == '=' ? "" : boost::trim_copy(typed.substr(0, sign));
  std::error_code ignored;
  if (name.empty() || !boost::all(name, boost::is_alnum() || boost::is_any_of("_")) ||
      std::filesystem::exists(typed, ignored))
    return {.value = boost::trim_copy(typed), .typed = typed};
  return {.name = name, .value = boost::trim_copy(typed.substr(sign + 1)), .typed = typed};
}

void check_name(std::string_view flag, const option_entry& entry, const std::vector<std::string>& names,
                entry_names rule) {
  if (entry.name.empty() ? rule == entry_names::optional : std::ranges::count(names, entry.name) != 0) return;
  throw usage_error("{} {}: write NAME=VALUE, with one of the operator's names: {}", flag, entry.typed,
                    names.empty() ? "it has none" : fmt::to_string(fmt::join(names, ", ")));
}

}  // namespace ulpgate
