// half, bfloat16 and the complex pairs, with the implicit conversions that kernels rely on.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/numeric/dtype.h"
#include "impl/numeric/rounding.h"

namespace ulpgate {

template <int FractionBits>
class float16 {
 public:
  static constexpr binary_format format{FractionBits, 15 - FractionBits};

  float16() = default;

  // Every source rounds once: a double does not pass through float.
  template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
  constexpr float16(T value) : bits_(static_cast<std::uint16_t>(encode(value))) {}

  template <int OtherBits>
  constexpr explicit float16(float16<OtherBits> other) : float16(static_cast<float>(other)) {}

  constexpr operator float() const {
    return __builtin_bit_cast(float, static_cast<std::uint32_t>(convert_bits(binary32, format, bits_)));
  }

  static constexpr float16 from_bits(std::uint16_t bits) { return __builtin_bit_cast(float16, bits); }
  constexpr std::uint16_t bits() const { return bits_; }

  constexpr float16 operator-() const { return from_bits(static_cast<std::uint16_t>(bits_ ^ format.sign_bit())); }
  constexpr float16& operator+=(float other) { return *this = *this + other; }
  constexpr float16& operator-=(float other) { return *this = *this - other; }
  constexpr float16& operator*=(float other) { return *this = *this * other; }
  constexpr float16& operator/=(float other) { return *this = *this / other; }

 private:
  template <class T>
  static constexpr std::uint64_t encode(T value) {
    if constexpr (std::is_same_v<T, float>) {
      return convert_bits(format, binary32, __builtin_bit_cast(std::uint32_t, value));
    } else if constexpr (std::is_floating_point_v<T>) {
      return convert_bits(format, binary64, __builtin_bit_cast(std::uint64_t, static_cast<double>(value)));
    } else {
      return convert_integer(format, +value);
    }
  }

  std::uint16_t bits_;
};

// Two values of one type give that type; with any other operand the value widens to float. Float has more than
// twice the precision plus two bits, so rounding its result again is the same as rounding once.
#define ULPGATE_FLOAT16_OPERATOR(symbol)                                      \
  template <int Bits>                                                         \
  constexpr float16<Bits> operator symbol(float16<Bits> a, float16<Bits> b) { \
    return static_cast<float>(a) symbol static_cast<float>(b);                \
  }
ULPGATE_FLOAT16_OPERATOR(+)
ULPGATE_FLOAT16_OPERATOR(-)
ULPGATE_FLOAT16_OPERATOR(*)
ULPGATE_FLOAT16_OPERATOR(/)
#undef ULPGATE_FLOAT16_OPERATOR

using half = float16<10>;
using bfloat16 = float16<7>;

template <class T>
struct complex_of {
  using EleType = T;
  T real;
  T imag;
};

template <class T>
constexpr dtype dtype_of() {
  if constexpr (std::is_integral_v<T>) {
    const int width_index = __builtin_ctz(sizeof(T));
    return static_cast<dtype>(static_cast<int>(dtype::i8) + 2 * width_index + (std::is_unsigned_v<T> ? 1 : 0));
  } else if constexpr (std::is_same_v<T, half>) {
    return dtype::f16;
  } else if constexpr (std::is_same_v<T, bfloat16>) {
    return dtype::bf16;
  } else if constexpr (std::is_same_v<T, float>) {
    return dtype::f32;
  } else if constexpr (std::is_same_v<T, complex_of<half>>) {
    return dtype::c32;
  } else if constexpr (std::is_same_v<T, complex_of<float>>) {
    return dtype::c64;
  } else {
    static_assert(std::is_same_v<T, double>, "not an element type of the vector unit");
    return dtype::f64;
  }
}

template <class T>
struct type_tag {
  using type = T;
};

// Calls visitor(type_tag<T>) for the C++ type of an integer dtype.
template <class Visitor>
constexpr auto visit_integer(dtype type, Visitor&& visitor) {
  switch (type) {
    case dtype::i8: return visitor(type_tag<std::int8_t>{});
    case dtype::u8: return visitor(type_tag<std::uint8_t>{});
    case dtype::i16: return visitor(type_tag<std::int16_t>{});
    case dtype::u16: return visitor(type_tag<std::uint16_t>{});
    case dtype::i32: return visitor(type_tag<std::int32_t>{});
    case dtype::u32: return visitor(type_tag<std::uint32_t>{});
    case dtype::i64: return visitor(type_tag<std::int64_t>{});
    case dtype::u64: return visitor(type_tag<std::uint64_t>{});
    default: __builtin_trap();
  }
}

}  // namespace ulpgate
