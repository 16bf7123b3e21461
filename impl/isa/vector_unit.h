// The sizes and modes of the vector unit. Kernels include this, so it stays C++17.
#pragma once

#include <cstdint>

namespace ulpgate {

constexpr std::uint32_t block_bytes = 32;
constexpr std::uint32_t blocks_per_repeat = 8;
constexpr std::uint32_t repeat_bytes = block_bytes * blocks_per_repeat;

enum class CMPMODE : std::uint8_t { LT, GT, EQ, LE, GE, NE };

// A device's Exp, Ln, Sqrt and Div may be a step from the nearest value. This makes the model round them that way.
enum class perturbation : std::uint8_t { none, down, up, at_random };

}  // namespace ulpgate
