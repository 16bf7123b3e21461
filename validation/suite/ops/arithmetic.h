#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_arithmetic(plan_list& plans) {
  const auto binary = [](const char* name, const char* formula, unsigned scalar_inputs = 0) {
    return op_definition{.name = name, .variables = {"a", "b"}, .reference = formula, .scalar_inputs = scalar_inputs};
  };
  add_cells<api::Add>(plans, binary("add", meaning::add), {},
                      [](const auto& t) { AscendC::Add(t.dst, t.x, t.y, t.count); });
  add_cells<api::Sub>(plans, binary("sub", meaning::sub), {},
                      [](const auto& t) { AscendC::Sub(t.dst, t.x, t.y, t.count); });
  add_cells<api::Mul>(plans, binary("mul", meaning::mul), {},
                      [](const auto& t) { AscendC::Mul(t.dst, t.x, t.y, t.count); });
  add_cells<api::Max>(plans, binary("max", meaning::max), {},
                      [](const auto& t) { AscendC::Max(t.dst, t.x, t.y, t.count); });
  add_cells<api::Min>(plans, binary("min", meaning::min), {},
                      [](const auto& t) { AscendC::Min(t.dst, t.x, t.y, t.count); });

  // The scalar forms run the same instructions, so one type shows that they reach the right one.
  constexpr auto f32_only = [](dtype type) { return type == dtype::f32; };
  const variant scalar{"scalar"};
  add_cells<api::Adds, f32_only>(plans, binary("add", meaning::add, 0b10), scalar,
                                 [](const auto& t) { AscendC::Adds(t.dst, t.x, t.y.GetValue(0), t.count); });
  add_cells<api::Muls, f32_only>(plans, binary("mul", meaning::mul, 0b10), scalar,
                                 [](const auto& t) { AscendC::Muls(t.dst, t.x, t.y.GetValue(0), t.count); });
  add_cells<api::Maxs, f32_only>(plans, binary("max", meaning::max, 0b10), scalar,
                                 [](const auto& t) { AscendC::Maxs(t.dst, t.x, t.y.GetValue(0), t.count); });
  add_cells<api::Mins, f32_only>(plans, binary("min", meaning::min, 0b10), scalar,
                                 [](const auto& t) { AscendC::Mins(t.dst, t.x, t.y.GetValue(0), t.count); });

  add_cells<api::AddRelu, f16_and_f32>(plans, binary("add_relu", meaning::add_relu), {},
                                       [](const auto& t) { AscendC::AddRelu(t.dst, t.x, t.y, t.count); });
  add_cells<api::SubRelu, f16_and_f32>(plans, binary("sub_relu", meaning::sub_relu), {},
                                       [](const auto& t) { AscendC::SubRelu(t.dst, t.x, t.y, t.count); });
  add_cells<api::LeakyRelu, f16_and_f32>(plans, binary("leaky_relu", meaning::leaky_relu, 0b10), {}, [](const auto& t) {
    AscendC::LeakyRelu(t.dst, t.x, t.y.GetValue(0), t.count);
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
