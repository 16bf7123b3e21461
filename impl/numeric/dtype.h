// The element types, as run-time values.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ulpgate {

// c32 and c64 are pairs of f16 and f32. No instruction takes f64; golden files may hold it.
enum class dtype : std::uint8_t { f16, bf16, f32, i8, u8, i16, u16, i32, u32, i64, u64, c32, c64, f64 };

constexpr int dtype_count = static_cast<int>(dtype::f64) + 1;

constexpr std::size_t size_of(dtype type) {
  constexpr std::uint8_t sizes[dtype_count] = {2, 2, 4, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 8};
  return sizes[static_cast<int>(type)];
}

constexpr const char* name_of(dtype type) {
  constexpr const char* names[dtype_count] = {"f16", "bf16", "f32", "i8",  "u8",  "i16", "u16",
                                              "i32", "u32",  "i64", "u64", "c32", "c64", "f64"};
  return names[static_cast<int>(type)];
}

constexpr bool is_integer(dtype type) { return type >= dtype::i8 && type <= dtype::u64; }
constexpr bool is_complex(dtype type) { return type == dtype::c32 || type == dtype::c64; }
constexpr bool is_unsigned(dtype type) {
  return type == dtype::u8 || type == dtype::u16 || type == dtype::u32 || type == dtype::u64;
}

// The type of a complex number's parts; any other type is its own.
constexpr dtype part_of(dtype type) { return type == dtype::c32 ? dtype::f16 : type == dtype::c64 ? dtype::f32 : type; }

// A set of enumerators, with a bit of Word for each.
template <class Enum, class Word = std::uint32_t>
class enum_set {
 public:
  constexpr enum_set() = default;
  template <class... Rest>
  constexpr enum_set(Enum first, Rest... rest) : bits_((bit(first) | ... | bit(rest))) {}

  constexpr bool has(Enum value) const { return (bits_ & bit(value)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr enum_set operator|(enum_set other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  static constexpr Word bit(Enum value) { return Word{1} << static_cast<unsigned>(value); }
  Word bits_ = 0;
};

using type_set = enum_set<dtype>;

}  // namespace ulpgate
