#include "impl/lanes/isa.h"

#include <hwy/targets.h>

#include <algorithm>
#include <cctype>

namespace ulpgate {
namespace {

std::string name_of(std::int64_t target) {
  if (target == HWY_SCALAR) return "scalar";
  std::string name = hwy::TargetName(target);
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return name;
}

const std::vector<std::int64_t>& targets() {
  static const std::vector<std::int64_t> all = hwy::SupportedAndGeneratedTargets();
  return all;
}

std::int64_t& chosen() {
  static std::int64_t target = targets().front();
  return target;
}

}  // namespace

std::vector<std::string> available_isas() {
  std::vector<std::string> names;
  for (const std::int64_t target : targets()) names.push_back(name_of(target));
  return names;
}

std::string current_isa() { return name_of(chosen()); }

bool use_isa(std::string_view name) {
  const auto found = std::ranges::find(targets(), name, name_of);
  if (found == targets().end()) return false;
  chosen() = *found;
  hwy::SetSupportedTargetsForTest(*found);
  return true;
}

}  // namespace ulpgate
