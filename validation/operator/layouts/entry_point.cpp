#include "validation/operator/layouts/entry_point.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <regex>

#include "validation/files/names.h"

namespace ulpgate {

std::optional<entry_point> entry_in(const std::string& preprocessed, const std::string& wanted) {
  static const std::regex declaration(
      R"((?:template\s*<([^;{}]*)>)?[^;{}<>]*ulpgate_entry_marker[^;{}]*?\bvoid\s+(\w+)\s*\(([^)]*)\))");
  std::optional<entry_point> chosen;
  for (std::size_t at = preprocessed.find(entry_marker); at != std::string::npos;
       at = preprocessed.find(entry_marker, at + 1)) {
    const std::size_t start = preprocessed.find_last_of(";{}", at) + 1;
    const std::string text =
        preprocessed.substr(start, std::min(preprocessed.find_first_of(";{", at), start + 4096) - start);
    std::smatch found;
    if (std::regex_search(text, found, declaration) && (!chosen || folded(found[2].str()) == folded(wanted)))
      chosen = {.template_parameters = boost::trim_copy(found[1].str()), .name = found[2], .parameters = found[3]};
  }
  return chosen;
}

void rename_if_taken(entry_point& entry, std::string& text) {
  if (!entry.template_parameters.empty() || dlsym(RTLD_DEFAULT, entry.name.c_str()) == nullptr) return;
  const std::regex declared(R"((\b__global__\b[^;{}]*?\bvoid\s+))" + entry.name + R"((?=\s*\())");
  if (!std::regex_search(text, declared)) return;
  entry.name = "ulpgate_entry_" + entry.name;
  text = std::regex_replace(text, declared, "$1" + entry.name);
}

// The source never instantiates a template entry point, so the call spells out the arguments that the key encodes.
std::string call_of_entry(const entry_point& entry) {
  std::vector<std::string> arguments;
  if (!entry.template_parameters.empty()) boost::split(arguments, entry.template_parameters, boost::is_any_of(","));
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const std::string value = fmt::format("ULPGATE_DECLARED_ARGUMENTS.argument(TILING_KEY_VAR, {})", at);
    boost::trim(arguments[at]);
    const bool is_type = arguments[at].starts_with("typename") || arguments[at].starts_with("class");
    arguments[at] = is_type ? fmt::format("ulpgate::data_type_numbered<{}>::type", value) : value;
  }

  std::vector<std::string> addresses;
  for (std::size_t at = 0; at < entry.parameter_count(); ++at)
    addresses.push_back(fmt::format("ulpgate::any_address{{addresses[{}]}}", at));
  return fmt::format(
      "extern \"C\" [[gnu::visibility(\"default\")]] void ulpgate_enter(uint8_t* const* addresses) {{ {}{}({}); }}\n",
      entry.name, arguments.empty() ? "" : fmt::format("<{}>", fmt::join(arguments, ", ")), fmt::join(addresses, ", "));
}

}  // namespace ulpgate
