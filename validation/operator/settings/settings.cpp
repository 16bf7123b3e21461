#include "validation/operator/settings/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "validation/operator/options/named_option.h"
#include "validation/operator/options/options.h"
#include "validation/operator/settings/description_reader.h"

namespace ulpgate {
namespace {

std::string with_resolved_path(const toml_file& file, const setting& given) {
  const auto is_among = [&](const std::set<std::string>& options) { return options.contains(given.option); };
  if (is_among({"input", "golden", "save"})) {
    const option_entry entry = split_entry(given.value);
    return (entry.name.empty() ? "" : entry.name + "=") + file.resolved(entry.value).string();
  }
  const bool is_path = is_among({"include", "contract", "baseline", "out", "cache"}) ||
                       (given.option == "python" && given.value.find('/') != std::string::npos) ||
                       (given.option == "reference" && names_reference_file(given.value));
  return is_path ? file.resolved(given.value).string() : given.value;
}

// A list of numbers is one value, such as a range or a shape.
std::string value_text(const toml_file& file, const toml::node& value) {
  if (!value.is_array()) return file.text_of(value);
  std::vector<std::string> items;
  for (const toml::node& each : *value.as_array()) items.push_back(file.text_of(each));
  return fmt::to_string(fmt::join(items, ","));
}

std::vector<std::string> uses_of(const toml_file& file, const std::string& option, const toml::node& value) {
  std::vector<std::string> uses;
  if (const toml::table* named = value.as_table()) {
    for (const auto& [name, each] : *named) {
      for (const std::string& use : uses_of(file, option, each)) uses.push_back(fmt::format("{}={}", name.str(), use));
    }
  } else if (const toml::array* list = value.as_array();
             list != nullptr && !std::ranges::all_of(*list, &toml::node::is_number)) {
    for (const toml::node& each : *list) uses.push_back(value_text(file, each));
  } else if (option == "auto-sync" && value.is_boolean()) {
    uses.emplace_back(value.value_or(false) ? "on" : "off");
  } else {
    uses.push_back(value_text(file, value));
  }
  if (uses.empty() || std::ranges::count(uses, "") != 0) file.fail(value, fmt::format("'{}' is empty", option));
  return uses;
}

std::vector<setting> settings_in(const toml_file& file, const toml::table& table,
                                 const std::vector<std::string>& options) {
  std::vector<setting> all;
  for (const auto& [key, value] : table) {
    const std::string option = with_hyphens(key.str());
    if (std::ranges::count(options, option) == 0) continue;
    for (const std::string& use : uses_of(file, option, value))
      all.push_back({option, with_resolved_path(file, {option, use})});
  }
  return all;
}

std::string name_in(const setting& given) {
  return given.option == "define" ? given.value.substr(0, given.value.find('=')) : split_entry(given.value).name;
}

}  // namespace

std::vector<setting> not_overridden(std::vector<setting> earlier, const std::vector<setting>& later) {
  std::erase_if(earlier, [&](const setting& old) {
    return old.option != "include" && std::ranges::any_of(later, [&](const setting& given) {
             return given.option == old.option && (name_in(given).empty() || name_in(given) == name_in(old));
           });
  });
  return earlier;
}

std::vector<operator_case> read_cases(const std::filesystem::path& directory, const std::vector<std::string>& options) {
  if (!std::filesystem::exists(directory / settings_name)) return {{}};
  const toml_file file(directory / settings_name);
  const toml::table& shared = file.document();
  std::vector<std::string> keys = options;
  std::ranges::move(description_keys(), std::back_inserter(keys));
  const auto case_of = [&](std::string_view name, const toml::table& own) {
    const std::vector<setting> added = settings_in(file, own, options);
    operator_case found{.name = std::string(name),
                        .settings = not_overridden(settings_in(file, shared, options), added),
                        .bare = read_description(
                            file, [&](const char* key) { return own.contains(key) ? own.get(key) : shared.get(key); })};
    found.settings.insert(found.settings.end(), added.begin(), added.end());
    return found;
  };

  std::vector<std::string> shared_keys = keys;
  shared_keys.emplace_back("case");
  file.check_keys(shared, shared_keys);
  const toml::node* cases = shared.get("case");
  if (cases == nullptr) return {case_of("", {})};
  if (!cases->is_table() || cases->as_table()->empty())
    file.fail(*cases, "write each case as a table, such as [case.small]");
  std::map<toml::source_position, operator_case> in_order;
  for (const auto& [name, own] : *cases->as_table()) {
    static const std::regex label(R"([A-Za-z][\w-]{0,63})");
    if (!own.is_table() || !std::regex_match(std::string(name.str()), label))
      file.fail(own, "write each case as a table, such as [case.small], with a name of letters, digits, - and _");
    file.check_keys(*own.as_table(), keys);
    in_order.emplace(own.source().begin, case_of(name.str(), *own.as_table()));
  }
  std::vector<operator_case> all;
  for (auto& entry : in_order) all.push_back(std::move(entry.second));
  return all;
}

}  // namespace ulpgate
