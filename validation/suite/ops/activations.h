#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline constexpr AscendC::TanhConfig compensated_tanh{AscendC::TanhAlgo::SUBSECTION_COMPENSATION};

inline void add_activations(plan_list& plans) {
  const variant plain{.flushes = target.flushes};
  const op_definition tanh{
      .name = "tanh",
      .variables = {"x"},
      .reference = meaning::tanh,
      .hard_cases = {{0x1p-26}, {-0x1p-26}, {0x1p-25}, {0.55}, {8.8}},
      .hazards = {{"exp(2x) - 1 cancels", dtype::f32, {1e-5}}, {"exp(2x) rounds to 1", dtype::f32, {1e-8}}}};
  add_cells<api::Tanh>(plans, tanh, plain, [](const auto& t) { AscendC::Tanh(t.dst, t.x, t.scratch, t.count); });
  constexpr auto has_config = [](dtype type) { return target.has_config_algorithms && f16_and_f32(type); };
  add_cells<api::Tanh, has_config>(plans, tanh, {"subsection_compensation"}, []<class T>(const operands<T>& t) {
    AscendC::Tanh<T, false, compensated_tanh>(t.dst, t.x, t.count);
  });

  // Where exp(-x) overflows, and where the result leaves the normal range.
  const std::vector<std::vector<double>> edges{{-0x1.62e42ep6}, {-0x1.5d589ep6}, {-17}};
  const std::vector<hazard> overflow{{"exp(-x) overflows", dtype::f16, {-11.1}},
                                     {"exp(-x) overflows", dtype::f32, {-89}}};
  add_cells<api::Sigmoid>(
      plans,
      {.name = "sigmoid", .variables = {"x"}, .reference = meaning::sigmoid, .hard_cases = edges, .hazards = overflow},
      plain, [](const auto& t) { AscendC::Sigmoid(t.dst, t.x, t.scratch, t.count); });
  add_cells<api::Silu>(
      plans, {.name = "silu", .variables = {"x"}, .reference = meaning::silu, .hard_cases = edges, .hazards = overflow},
      plain, [](const auto& t) { AscendC::Silu(t.dst, t.x, t.count); });

  const op_definition gelu{.name = "gelu", .variables = {"x"}, .reference = meaning::gelu, .samples_floats = true};
  add_cells<api::Gelu, f16_and_f32>(plans, gelu, {},
                                    [](const auto& t) { AscendC::Gelu(t.dst, t.x, t.scratch, t.count); });
  add_cells<api::Gelu, f16_only>(plans, gelu, {"high_precision"}, []<class T>(const operands<T>& t) {
    AscendC::Gelu<T, true>(t.dst, t.x, t.scratch, t.count);
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
