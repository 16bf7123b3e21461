// The high-level functions of one input. A row gives the name, and the generations of the vendor's library that have it
// for half and float. The enum, the types of each architecture and the declaration of the recipe come from these rows.
#pragma once

#include <cstdint>

namespace ulpgate {

enum class math_library : std::uint8_t { none, first, memory_based, atlas_200i, kirin, register_based, trunc_only };

}  // namespace ulpgate

// These have the usual overloads and buffer-size functions, which come from the row too. The register-based library
// has other algorithms for Erf and Gelu, which are not modelled.
// clang-format off
#define ULPGATE_FOR_EACH_USUAL_MATH_FUNCTION(X)             \
  X(Trunc, memory_based, kirin, register_based, trunc_only) \
  X(Floor, memory_based, atlas_200i, kirin, register_based) \
  X(Ceil, memory_based, kirin, register_based)              \
  X(Sign, memory_based, register_based)                     \
  X(Log, memory_based, register_based)                      \
  X(Sigmoid, first, memory_based, register_based)           \
  X(Sin, memory_based, register_based)                      \
  X(Cos, memory_based, register_based)                      \
  X(Erf, memory_based)

// The others are declared one by one, in ascendc/math.h and tiling/tiling_api.h.
#define ULPGATE_FOR_EACH_MATH_FUNCTION(X)  \
  ULPGATE_FOR_EACH_USUAL_MATH_FUNCTION(X)  \
  X(Round, memory_based, register_based)   \
  X(Tanh, memory_based, register_based)    \
  X(Silu, memory_based, register_based)    \
  X(Gelu, memory_based)
// clang-format on
