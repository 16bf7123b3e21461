#include "validation/suite/contract_names.h"

#include <algorithm>

#include "validation/suite/suite.h"

namespace ulpgate {

std::optional<std::string> name_unknown_to_suite(const contract_entry& entry, std::span<const cell> cells) {
  for (const auto list : {&cell_filter::ops, &cell_filter::variants}) {
    for (const std::string& name : entry.patterns.*list) {
      contract_entry alone;
      alone.patterns.*list = {name};
      const auto falls_under = [&](const auto& one) { return alone.matches(one.key); };
      if (std::ranges::none_of(cells, falls_under) && std::ranges::none_of(all_plans(), falls_under)) return name;
    }
  }
  return {};
}

}  // namespace ulpgate
