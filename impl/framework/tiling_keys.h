// The tiling keys that kernels have code for.
#pragma once

#include <cstdint>
#include <set>

namespace ulpgate {

// Those of all the kernels that this process has loaded.
const std::set<std::uint64_t>& declared_tiling_keys();

}  // namespace ulpgate
