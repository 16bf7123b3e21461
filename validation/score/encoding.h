// The judge's own reading of the formats. It shares no conversion with the model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "impl/numeric/dtype.h"
#include "reference/arrays/array_kernels.h"
#include "reference/formula/formula.h"

namespace ulpgate {

struct float_format {
  int precision;
  int max_exponent;

  double smallest_normal() const;
  double largest() const;
};

constexpr float_format format_of(dtype type) {
  return type == dtype::f16    ? float_format{11, 15}
         : type == dtype::bf16 ? float_format{8, 127}
         : type == dtype::f32  ? float_format{24, 127}
                               : float_format{53, 1023};
}

constexpr int bit_count(dtype type) { return 8 * static_cast<int>(size_of(type)); }
constexpr std::uint64_t all_ones(dtype type) { return ~0ULL >> (64 - bit_count(type)); }
constexpr std::uint64_t top_bit(dtype type) { return 1ULL << (bit_count(type) - 1); }

inline std::uint64_t bits_at(dtype type, const void* values, std::size_t index) {
  const auto load = [&]<class Word>(Word word) -> std::uint64_t {
    std::memcpy(&word, static_cast<const std::byte*>(values) + index * sizeof word, sizeof word);
    return word;
  };
  const std::size_t size = size_of(type);
  return size == 4   ? load(std::uint32_t{})
         : size == 2 ? load(std::uint16_t{})
         : size == 8 ? load(std::uint64_t{})
                     : load(std::uint8_t{});
}

inline void set_bits_at(dtype type, void* values, std::size_t index, std::uint64_t bits) {
  std::memcpy(static_cast<std::byte*>(values) + index * size_of(type), &bits, size_of(type));
}

reference::exact_value decode(dtype type, std::uint64_t bits);

// Rounds to nearest even. An integer type saturates.
std::uint64_t encode(dtype type, double value);
double nearest_in(dtype type, double value);

// The extreme finite values.
std::uint64_t highest_bits(dtype type);
std::uint64_t lowest_bits(dtype type);

bool is_subnormal(dtype type, std::uint64_t bits);

std::string hex_of(dtype type, std::uint64_t bits);
std::string decimal_of(dtype type, std::uint64_t bits);  // With enough digits to identify the value.

}  // namespace ulpgate
