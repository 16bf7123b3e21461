// What is generated only because an operator may mean it, and what `--leave-out` calls it.
#pragma once

#include <cstdint>

#include "impl/numeric/enum_tables.h"

namespace ulpgate {

enum class special_kind : std::uint8_t { nan, infinity, minus_zero, extreme, wide_integer, empty, broadcast };

struct special_kind_row {
  const char* name;
  bool is_value;
};
constexpr special_kind_row row_of(special_kind kind) {
  switch (kind) {
    case special_kind::nan: return {.name = "nan", .is_value = true};
    case special_kind::infinity: return {.name = "infinities", .is_value = true};
    case special_kind::minus_zero: return {.name = "minus-zero", .is_value = true};
    case special_kind::extreme: return {.name = "extremes", .is_value = true};
    case special_kind::wide_integer: return {.name = "wide-integers", .is_value = true};
    case special_kind::empty: return {.name = "empty", .is_value = false};
    case special_kind::broadcast: return {.name = "broadcasts", .is_value = false};
  }
  return {};
}
inline constexpr auto special_kinds = tabulate<special_kind, static_cast<special_kind_row (*)(special_kind)>(row_of)>();

}  // namespace ulpgate
