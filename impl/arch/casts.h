// The Cast pairs and round modes of each generation, from the vendor's Cast page and conversion source.
#pragma once

#include "impl/arch/architecture.h"

namespace ulpgate {

struct cast_pair {
  type_set from;
  type_set to;
  mode_set modes[4];  // first, inference, atlas_a2, regbase
};

namespace cast_table {

using t = dtype;
using m = RoundMode;
constexpr mode_set no{};
constexpr mode_set plain{m::CAST_NONE};
constexpr mode_set rint{m::CAST_RINT};
constexpr mode_set odd{m::CAST_ODD};
constexpr mode_set directed{m::CAST_FLOOR, m::CAST_CEIL, m::CAST_ROUND, m::CAST_TRUNC};
constexpr mode_set five = rint | directed;
constexpr mode_set six = plain | five;

constexpr cast_pair pairs[] = {
    {{t::f16}, {t::f32}, {plain, plain, plain, plain}},
    {{t::i8, t::u8}, {t::f16}, {plain, plain, plain, plain}},
    {{t::f32}, {t::f16}, {plain | odd, plain | odd, six | odd, six | odd}},
    {{t::bf16, t::i16}, {t::f32}, {no, no, plain, plain}},
    {{t::f32}, {t::bf16, t::f32, t::i16, t::i64}, {no, no, five, five}},
    {{t::f16, t::f32}, {t::i32}, {five, five, five, five}},
    {{t::bf16}, {t::i32}, {no, no, five, five}},
    {{t::f16}, {t::bf16}, {no, no, no, five}},
    {{t::bf16}, {t::f16}, {no, no, no, five}},
    {{t::f16}, {t::i16}, {no, rint, five, five}},
    {{t::f16}, {t::i8, t::u8}, {plain | directed, plain | directed, six, six}},
    {{t::i16}, {t::f16}, {plain, plain, six, six}},
    {{t::i32}, {t::f32}, {plain, plain, six, six}},
    {{t::i64}, {t::f32}, {no, no, five, five}},
    {{t::i32}, {t::i16}, {no, plain, plain, plain}},
    {{t::i32}, {t::i64}, {no, no, plain, plain}},
    {{t::i64}, {t::i32}, {no, no, plain, plain}},
    {{t::i32}, {t::f16}, {no, six | odd, six | odd, six | odd}},  // It ignores the mode, and applies SetDeqScale.
    {{t::i8}, {t::i16, t::i32}, {no, no, no, plain}},
    {{t::u8}, {t::u16, t::u32}, {no, no, no, plain}},
    {{t::i16}, {t::u8, t::i32, t::u32}, {no, no, no, plain}},
    {{t::u16}, {t::u8, t::u32}, {no, no, no, plain}},
    {{t::i32, t::u32}, {t::u8, t::u16}, {no, no, no, plain}},
    {{t::u32}, {t::i16}, {no, no, no, plain}},
};

}  // namespace cast_table

constexpr mode_set cast_modes(const architecture& arch, dtype from, dtype to) {
  if (arch.casts == cast_generation::none) return {};
  if (!arch.has_bf16_cast && (from == dtype::bf16 || to == dtype::bf16)) return {};
  for (const cast_pair& pair : cast_table::pairs) {
    if (pair.from.has(from) && pair.to.has(to)) return pair.modes[static_cast<int>(arch.casts) - 1];
  }
  return {};
}

}  // namespace ulpgate
