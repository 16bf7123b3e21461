#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

// By one distance. The tests try the others, and And and Or, which no formula expresses.
inline void add_shifts(plan_list& plans) {
  constexpr int distance = 5;
  constexpr auto sixteen_bits = [](dtype type) { return is_integer(type) && size_of(type) == 2; };
  add_cells<api::ShiftLeft, sixteen_bits>(plans, {"shift_left", {"x"}, meaning::shift_left(distance)}, {},
                                          [](const auto& t) { AscendC::ShiftLeft(t.dst, t.x, distance, t.count); });
  add_cells<api::ShiftRight, sixteen_bits>(plans, {"shift_right", {"x"}, meaning::shift_right(distance)}, {},
                                           [](const auto& t) { AscendC::ShiftRight(t.dst, t.x, distance, t.count); });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
