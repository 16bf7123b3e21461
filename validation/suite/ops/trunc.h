#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_trunc(plan_list& plans) {
  const op_definition op{.name = "trunc",
                         .variables = {"x"},
                         .reference = meaning::trunc,
                         .hard_cases = {{1}, {-1}, {0x1p23}, {0x1p31}, {-0x1p31}, {0x1p32}},
                         .hazards = {{"a negative fraction loses its sign", dtype::f32, {-0.5}},
                                     {"-0 loses its sign", dtype::f32, {-0.0}},
                                     {"a value beyond int32", dtype::f32, {3e9}},
                                     {"infinity through int32", dtype::f32, {inf}},
                                     {"NaN through int32", dtype::f32, {not_a_number}}}};
  variant kind;
  if (target.trunc == trunc_method::through_int32)
    kind = {.domain = {{-2147483647, 2147483647}}, .traits = {"through_int32"}};
  add_cells<api::Trunc>(plans, op, kind, [](const auto& t) { AscendC::Trunc(t.dst, t.x, t.scratch, t.count); });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
