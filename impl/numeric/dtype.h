// The element types, as run-time values.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/numeric/enum_tables.h"

namespace ulpgate {

// c32 and c64 are pairs of f16 and f32. No instruction takes f64; golden files may hold it.
enum class dtype : std::uint8_t { f16, bf16, f32, i8, u8, i16, u16, i32, u32, i64, u64, c32, c64, f64 };

enum class number_kind : std::uint8_t { real, signed_integer, unsigned_integer, complex };

struct dtype_row {
  const char* name = nullptr;
  std::uint8_t size = 0;
  number_kind kind = number_kind::real;
  dtype part = dtype::f32;  // Of a complex number. Any other type is its own.
};

// A type without a row does not compile.
constexpr dtype_row written_row(dtype type) {
  using kind = number_kind;
  switch (type) {
    case dtype::f16: return {"f16", 2, kind::real, type};
    case dtype::bf16: return {"bf16", 2, kind::real, type};
    case dtype::f32: return {"f32", 4, kind::real, type};
    case dtype::f64: return {"f64", 8, kind::real, type};
    case dtype::i8: return {"i8", 1, kind::signed_integer, type};
    case dtype::i16: return {"i16", 2, kind::signed_integer, type};
    case dtype::i32: return {"i32", 4, kind::signed_integer, type};
    case dtype::i64: return {"i64", 8, kind::signed_integer, type};
    case dtype::u8: return {"u8", 1, kind::unsigned_integer, type};
    case dtype::u16: return {"u16", 2, kind::unsigned_integer, type};
    case dtype::u32: return {"u32", 4, kind::unsigned_integer, type};
    case dtype::u64: return {"u64", 8, kind::unsigned_integer, type};
    case dtype::c32: return {"c32", 4, kind::complex, dtype::f16};
    case dtype::c64: return {"c64", 8, kind::complex, dtype::f32};
  }
  return {};
}

inline constexpr auto dtype_rows = tabulate<dtype, written_row>();
constexpr int dtype_count = dtype_rows.count;

constexpr std::size_t size_of(dtype type) { return dtype_rows[type].size; }
constexpr const char* name_of(dtype type) { return dtype_rows[type].name; }
constexpr dtype part_of(dtype type) { return dtype_rows[type].part; }
constexpr bool is_complex(dtype type) { return dtype_rows[type].kind == number_kind::complex; }
constexpr bool is_unsigned(dtype type) { return dtype_rows[type].kind == number_kind::unsigned_integer; }
constexpr bool is_integer(dtype type) {
  return dtype_rows[type].kind == number_kind::signed_integer || is_unsigned(type);
}

using type_set = enum_set<dtype>;

}  // namespace ulpgate
