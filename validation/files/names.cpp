#include "validation/files/names.h"

#include <fmt/ranges.h>

#include <cctype>
#include <map>
#include <vector>

#include "impl/arch/chips.h"
#include "impl/arch/table.h"
#include "validation/usage_error.h"

namespace ulpgate {

std::string folded(std::string_view name) {
  std::string result;
  for (const unsigned char letter : name) {
    if (letter != '_' && letter != '-' && letter != ' ') result += static_cast<char>(std::tolower(letter));
  }
  return result;
}

std::optional<dtype> find_dtype(std::string_view name) {
  static const std::map<std::string, dtype> spellings = [] {
    std::map<std::string, dtype> all{
        {"half", dtype::f16}, {"float", dtype::f32}, {"single", dtype::f32}, {"double", dtype::f64}};
    const std::multimap<std::string, std::string> longer{{"f", "fp"},  {"f", "float"}, {"bf", "bfloat"}, {"bf", "bfp"},
                                                         {"i", "int"}, {"u", "uint"},  {"c", "complex"}};
    for (int index = 0; index < dtype_count; ++index) {
      const auto type = static_cast<dtype>(index);
      const std::string own = name_of(type);
      const std::size_t digits = own.find_first_of("123468");
      all[own] = type;
      for (auto [entry, end] = longer.equal_range(own.substr(0, digits)); entry != end; ++entry) {
        all[entry->second + own.substr(digits)] = all[entry->second + own.substr(digits) + "t"] = type;
      }
    }
    return all;
  }();
  for (const std::string_view prefix : {"torch.", "np.", "numpy.", "DT_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const auto found = spellings.find(folded(name));
  return found == spellings.end() ? std::nullopt : std::optional(found->second);
}

dtype dtype_named(std::string_view name) {
  if (const auto type = find_dtype(name)) return *type;
  std::string choices;
  for (int index = 0; index < dtype_count; ++index) choices += fmt::format(" {}", name_of(static_cast<dtype>(index)));
  throw usage_error("unknown dtype '{}'; the dtypes are:{}", name, choices);
}

const architecture& architecture_named(std::string_view name) {
  if (const architecture* found = find_architecture(name)) return *found;
  std::string choices;
  for (const architecture& row : architectures) choices += fmt::format(" {}", row.id);
  throw usage_error("unknown architecture '{}'; the architectures are:{}, or a chip's name such as Ascend910B3", name,
                    choices);
}

finding_kind finding_kind_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const finding_kind_row& row : finding_kinds.rows) {
    if (folded(row.name) == folded(name)) return static_cast<finding_kind>(names.size());
    names.emplace_back(row.name);
  }
  throw usage_error("'{}' is no kind of finding; the kinds are {}", name, fmt::to_string(fmt::join(names, ", ")));
}

}  // namespace ulpgate
