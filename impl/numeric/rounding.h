// The one rounding routine. It works in integers, so the host's rounding mode and flush flags play no part.
#pragma once

#include <cstdint>

namespace ulpgate {

enum class rounding : std::uint8_t { nearest_even, down, up, nearest_away, toward_zero, odd };

struct binary_format {
  int fraction_bits;
  int exponent_bits;

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr std::uint64_t sign_bit() const { return 1ULL << (fraction_bits + exponent_bits); }
  constexpr std::uint64_t smallest_normal() const { return 1ULL << fraction_bits; }
  constexpr std::uint64_t infinity() const { return sign_bit() - smallest_normal(); }
  // The chips generate NaNs with every bit but the sign set.
  constexpr std::uint64_t generated_nan() const { return sign_bit() - 1; }
};

constexpr binary_format binary16{10, 5};
constexpr binary_format brain16{7, 8};
constexpr binary_format binary32{23, 8};
constexpr binary_format binary64{52, 11};

// Whether a magnitude moves away from zero. `rest` is its discarded part, as a fraction of 2^64.
constexpr bool rounds_away(rounding mode, bool negative, bool odd, std::uint64_t rest) {
  constexpr std::uint64_t tie = 1ULL << 63;
  switch (mode) {
    case rounding::nearest_even: return rest > tie || (rest == tie && odd);
    case rounding::nearest_away: return rest >= tie;
    case rounding::down: return rest != 0 && negative;
    case rounding::up: return rest != 0 && !negative;
    case rounding::odd: return rest != 0 && !odd;
    case rounding::toward_zero: break;
  }
  return false;
}

// The encoding of +-significand * 2^exponent, rounded once.
constexpr std::uint64_t round_and_pack(binary_format to, bool negative, std::uint64_t significand, int exponent,
                                       rounding mode) {
  const std::uint64_t sign = negative ? to.sign_bit() : 0;
  if (significand == 0) return sign;

  const int leading_zeros = __builtin_clzll(significand);
  significand <<= leading_zeros;
  const int biased = exponent + 63 - leading_zeros + to.bias();
  const int discarded = 63 - to.fraction_bits + (biased < 1 ? 1 - biased : 0);
  const std::uint64_t kept = discarded < 64 ? significand >> discarded : 0;
  const std::uint64_t rest = discarded <= 64 ? significand << (64 - discarded) : 1;

  // The hidden bit of `kept` adds one to the exponent field, and so does a carry out of the fraction.
  std::uint64_t magnitude = kept + (biased > 1 ? static_cast<std::uint64_t>(biased - 1) << to.fraction_bits : 0);
  if (magnitude >= to.infinity()) {
    return sign | (to.infinity() - (rounds_away(mode, negative, true, ~0ULL) ? 0 : 1));
  }
  if (rounds_away(mode, negative, (kept & 1) != 0, rest)) ++magnitude;
  return sign | magnitude;
}

constexpr std::uint64_t convert_bits(binary_format to, binary_format from, std::uint64_t bits,
                                     rounding mode = rounding::nearest_even) {
  const bool negative = (bits & from.sign_bit()) != 0;
  const std::uint64_t magnitude = bits & (from.sign_bit() - 1);
  if (magnitude > from.infinity()) return to.generated_nan();
  if (magnitude == from.infinity()) return (negative ? to.sign_bit() : 0) | to.infinity();

  const int field = static_cast<int>(magnitude >> from.fraction_bits);
  const std::uint64_t fraction = magnitude & (from.smallest_normal() - 1);
  const std::uint64_t significand = field == 0 ? fraction : fraction | from.smallest_normal();
  return round_and_pack(to, negative, significand, (field == 0 ? 1 : field) - from.bias() - from.fraction_bits, mode);
}

template <class Integer>
constexpr std::uint64_t convert_integer(binary_format to, Integer value, rounding mode = rounding::nearest_even) {
  const bool negative = value < Integer{1} && value != Integer{0};
  const auto bits = static_cast<std::uint64_t>(+value);
  return round_and_pack(to, negative, negative ? 0 - bits : bits, 0, mode);
}

}  // namespace ulpgate
