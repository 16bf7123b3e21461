#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_rounding(plan_list& plans) {
  const std::vector<hazard> hazards{{"a negative fraction loses its sign", dtype::f32, {-0.5}},
                                    {"-0 loses its sign", dtype::f32, {-0.0}},
                                    {"a value beyond int32", dtype::f32, {3e9}},
                                    {"infinity through int32", dtype::f32, {inf}},
                                    {"NaN through int32", dtype::f32, {not_a_number}}};
  const auto op = [](const char* name, const char* formula, const std::vector<hazard>& known = {}) {
    return op_definition{.name = name,
                         .variables = {"x"},
                         .reference = formula,
                         .hard_cases = {{1}, {-1}, {0x1p23}, {0x1p31}, {-0x1p31}, {0x1p32}},
                         .hazards = known};
  };
  variant kind;
  if (target.trunc == trunc_method::through_int32)
    kind = {.domain = {{-2147483647, 2147483647}}, .traits = {trait::through_int32}};
  add_cells<api::Trunc>(plans, op("trunc", meaning::trunc, hazards), kind,
                        [](const auto& t) { AscendC::Trunc(t.dst, t.x, t.scratch, t.count); });
  add_cells<api::Floor, f16_and_f32>(plans, op("floor", meaning::floor), kind,
                                     [](const auto& t) { AscendC::Floor(t.dst, t.x, t.scratch, t.count); });
  add_cells<api::Ceil, f16_and_f32>(plans, op("ceil", meaning::ceil), kind,
                                    [](const auto& t) { AscendC::Ceil(t.dst, t.x, t.scratch, t.count); });
  add_cells<api::Round, f16_and_f32>(plans, op("round", meaning::round), kind,
                                     [](const auto& t) { AscendC::Round(t.dst, t.x, t.scratch, t.count); });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
