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

// A type without a case does not compile. Those that are no real floats are worked on in double.
constexpr float_format format_of(dtype type) {
  switch (type) {
    case dtype::f16: return {.precision = 11, .max_exponent = 15};
    case dtype::bf16: return {.precision = 8, .max_exponent = 127};
    case dtype::f32: return {.precision = 24, .max_exponent = 127};
    case dtype::f64:
    case dtype::i8:
    case dtype::u8:
    case dtype::i16:
    case dtype::u16:
    case dtype::i32:
    case dtype::u32:
    case dtype::i64:
    case dtype::u64:
    case dtype::c32:
    case dtype::c64: break;
  }
  return {.precision = 53, .max_exponent = 1023};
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
