// Sets of enumerators, and tables with a row for each.
#pragma once

#include <cstdint>

namespace ulpgate {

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

template <class Enum, class Row, int Count>
struct enum_table {
  static constexpr int count = Count;
  Row rows[Count] = {};
  constexpr const Row& operator[](Enum value) const { return rows[static_cast<int>(value)]; }
};

// Turns a switch, which the compiler checks for gaps, into a table, which is quick to read. Past the last enumerator,
// the switch must give a row without a name.
template <class Enum, auto RowOf>
constexpr auto tabulate() {
  constexpr int count = [] {
    int named = 0;
    while (RowOf(static_cast<Enum>(named)).name != nullptr) ++named;
    return named;
  }();
  enum_table<Enum, decltype(RowOf(Enum{})), count> table;
  for (int index = 0; index < count; ++index) table.rows[index] = RowOf(static_cast<Enum>(index));
  return table;
}

}  // namespace ulpgate
