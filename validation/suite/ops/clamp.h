#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_clamp(plan_list& plans) {
  const op_definition upper{.name = "clamp_max",
                            .variables = {"x", "bound"},
                            .reference = meaning::clamp_max,
                            .scalar_inputs = 0b10,
                            .hazards = {{"-0 orders below +0; PyTorch keeps the input's +0", dtype::f32, {0.0, -0.0}},
                                        {"saturation turns NaN into 0", dtype::f16, {not_a_number, 1}}}};
  add_cells<api::ClampMax>(plans, upper, {},
                           [](const auto& t) { AscendC::ClampMax(t.dst, t.x, t.scratch, t.y.GetValue(0), t.count); });

  const op_definition lower{.name = "clamp_min",
                            .variables = {"x", "bound"},
                            .reference = meaning::clamp_min,
                            .scalar_inputs = 0b10,
                            .hazards = {{"-0 orders below +0; PyTorch keeps the input's -0", dtype::f32, {-0.0, 0.0}},
                                        {"saturation turns infinity into 65504", dtype::f16, {inf, 0}}}};
  add_cells<api::ClampMin>(plans, lower, {},
                           [](const auto& t) { AscendC::ClampMin(t.dst, t.x, t.scratch, t.y.GetValue(0), t.count); });

  op_definition both{
      .name = "clamp", .variables = {"x", "lower", "upper"}, .reference = meaning::clamp, .scalar_inputs = 0b110};
  add_cells<api::Clamp>(plans, both, {},
                        [](const auto& t) { AscendC::Clamp(t.dst, t.x, t.y.GetValue(0), t.z.GetValue(0), t.count); });
  both.scalar_inputs = 0;
  both.hazards = {
      {"+0 at any length; with tensor bounds PyTorch gives -0 or +0, by length", dtype::f32, {-0.0, 0.0, 1}}};
  add_cells<api::Clamp>(plans, both, {"tensor_bounds"},
                        [](const auto& t) { AscendC::Clamp(t.dst, t.x, t.y, t.z, t.count); });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
