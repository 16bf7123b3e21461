#pragma once

#include <span>

#include "validation/criteria/contract.h"

namespace ulpgate {

// The first op or variant of the entry that neither the suite nor these cells have. One good name in a list would
// otherwise hide a misspelt one.
std::optional<std::string> name_unknown_to_suite(const contract_entry& entry, std::span<const cell> cells = {});

}  // namespace ulpgate
