#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_functions(plan_list& plans) {
  add_cells<api::Sign, f16_and_f32>(plans, {"sign", {"x"}, meaning::sign}, {},
                                    [](const auto& t) { AscendC::Sign(t.dst, t.x, t.scratch, t.count); });
  add_cells<api::Log, f16_and_f32>(plans, {"ln", {"x"}, meaning::ln}, {"log", target.flushes},
                                   [](const auto& t) { AscendC::Log(t.dst, t.x, t.count); });
  add_cells<api::Erf, f16_and_f32>(
      plans,
      {.name = "erf", .variables = {"x"}, .reference = meaning::erf, .hard_cases = {{3.92}}, .samples_floats = true},
      {}, [](const auto& t) { AscendC::Erf(t.dst, t.x, t.scratch, t.count); });

  // Floats that are close to a multiple of pi / 2.
  const auto periodic = [](const char* name, const char* formula) {
    return op_definition{
        .name = name,
        .variables = {"x"},
        .reference = formula,
        .hard_cases = {{0x1.921fb6p0}, {0x1.921fb6p1}, {0x1.2d97c8p2}, {-0x1.f9cbe2p7}, {0x1.f9cbe2p8}, {35814.156}},
        .samples_floats = true};
  };
  const variant in_range{.domain = {{-65504, 65504}}};
  add_cells<api::Sin, f16_and_f32>(plans, periodic("sin", meaning::sin), in_range,
                                   [](const auto& t) { AscendC::Sin(t.dst, t.x, t.scratch, t.count); });
  add_cells<api::Cos, f16_and_f32>(plans, periodic("cos", meaning::cos), in_range,
                                   [](const auto& t) { AscendC::Cos(t.dst, t.x, t.scratch, t.count); });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
