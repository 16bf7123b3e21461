#include "validation/operator/settings/toml_file.h"

#include <algorithm>

#include "validation/common/spelling.h"
#include "validation/files/disk.h"
#include "validation/usage_error.h"

namespace ulpgate {

toml_file::toml_file(std::filesystem::path file) : path_(std::move(file)) {
  try {
    document_ = toml::parse(read_text(path_));
  } catch (const toml::parse_error& error) {
    throw usage_error("{}:{}: {}", path_.string(), error.source().begin.line, error.description());
  }
}

void toml_file::fail(const toml::node& where, std::string_view cause) const {
  throw usage_error("{}:{}: {}", path_.string(), where.source().begin.line, cause);
}

void toml_file::check_keys(const toml::table& table, const std::vector<std::string>& known) const {
  for (const auto& [key, value] : table) {
    const std::string name = with_hyphens(key.str());
    if (std::ranges::count(known, name) == 0)
      fail(value, fmt::format("unknown key '{}'; {}", key.str(), suggestion_for(name, known)));
    if (name != key.str() && table.contains(name)) fail(value, fmt::format("'{}' is given twice", name));
  }
}

std::string toml_file::text_of(const toml::node& value) const {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return fmt::to_string(whole->get());
  if (const auto* real = value.as_floating_point()) return fmt::to_string(real->get());
  if (const auto* truth = value.as_boolean()) return fmt::to_string(truth->get());
  fail(value, "this must be a string, a number or a boolean");
}

std::string with_hyphens(std::string_view key) {
  std::string name(key);
  std::ranges::replace(name, '_', '-');
  return name;
}

}  // namespace ulpgate
