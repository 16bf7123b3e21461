#include "impl/arch/chips.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string>

#include "impl/arch/table.h"

namespace ulpgate {
namespace {

// The last that matches, since the special cases follow their family.
const chip* find_chip(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const chip* found = nullptr;
  for (const chip& each : chips()) {
    const std::string_view pattern = each.name;
    for (const std::string& spelling : {lower, "ascend" + lower}) {
      if (pattern.ends_with('*') ? spelling.starts_with(pattern.substr(0, pattern.size() - 1)) : spelling == pattern)
        found = &each;
    }
  }
  return found;
}

}  // namespace

std::span<const chip> chips() {
  // Operator definitions write the Atlas A2 family as ascend910b. The first 910 had a model of that name too;
  // it is reached as ascend910.
  static constexpr chip table[] = {
      {"ascend910", 1001},         {"ascend910a", 1001},       {"ascend910proa", 1001}, {"ascend910prob", 1001},
      {"ascend910premiuma", 1001}, {"ascend310p*", 2002},      {"ascend610", 2002},     {"ascend910b*", 2201},
      {"ascend910b1", 2201, 48},   {"ascend910b2*", 2201, 48}, {"ascend910_93*", 2201}, {"ascend310b*", 3002},
      {"ascend610lite", 3102},     {"kirinx90", 3003},         {"kirin9030", 3113},     {"ascend950*", 3510},
      {"ascend910_95*", 3510},     {"ascend350*", 3510},       {"mc62*", 5102},         {"ascend960dt", 9201},
      {"ascend5162a", 5162},
  };
  return table;
}

const architecture* find_architecture(std::string_view name) {
  int id = 0;
  if (std::from_chars(name.begin(), name.end(), id).ptr != name.end()) id = 0;
  if (const chip* named = find_chip(name)) id = named->arch;
  const int index = architecture_index(id);
  return index < 0 ? nullptr : &architectures[index];
}

int core_count(std::string_view name) {
  const chip* named = find_chip(name);
  return named != nullptr && named->cores != 0 ? named->cores : find_architecture(name)->cores;
}

}  // namespace ulpgate
