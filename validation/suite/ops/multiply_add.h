#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

// Each of these functions reads one operand from its destination.
void preload(const auto& t, const auto& operand) { AscendC::DataCopy(t.dst, operand, (t.count + 15) / 16 * 16); }

inline void add_multiply_add(plan_list& plans) {
  const auto op = [](const char* name, const char* formula = meaning::multiply_add, unsigned scalar_inputs = 0) {
    return op_definition{.name = name,
                         .variables = {"a", "b", "c"},
                         .reference = formula,
                         .scale = meaning::multiply_add_scale,
                         .scalar_inputs = scalar_inputs};
  };

  add_cells<api::MulAddDst, f16_and_f32>(plans, op("mul_add_dst"), {}, [](const auto& t) {
    preload(t, t.z);
    AscendC::MulAddDst(t.dst, t.x, t.y, t.count);
  });
  add_cells<api::Axpy, f16_and_f32>(plans, op("axpy", meaning::multiply_add, 0b010), {}, [](const auto& t) {
    preload(t, t.z);
    AscendC::Axpy(t.dst, t.x, t.y.GetValue(0), t.count);
  });
  constexpr auto own_types = [](dtype type) { return target.accepts(api::FusedMulAdd, type); };
  add_cells<api::FusedMulAdd, own_types>(plans, op("fused_mul_add"), {}, [](const auto& t) {
    preload(t, t.y);
    AscendC::FusedMulAdd(t.dst, t.x, t.z, t.count);
  });
  add_cells<api::MulAddRelu, f16_and_f32>(plans, op("mul_add_relu", meaning::multiply_add_relu), {}, [](const auto& t) {
    preload(t, t.y);
    AscendC::MulAddRelu(t.dst, t.x, t.z, t.count);
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
