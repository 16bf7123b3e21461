// The chips behind the architecture numbers.
#pragma once

#include <span>
#include <string_view>

#include "impl/arch/architecture.h"

namespace ulpgate {

struct chip {
  std::string_view name;  // The vendor's SoC name in lower case. A final * stands for any suffix.
  int arch;
  int cores = 0;  // Where it has more than its architecture's usual chip.
};

std::span<const chip> chips();

// The vector cores of a chip, given as for find_architecture.
int core_count(std::string_view name);

// By architecture number or SoC name, in any case. Null if there is none.
const architecture* find_architecture(std::string_view name);

}  // namespace ulpgate
