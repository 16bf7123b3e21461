#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <class T, const auto& Config>
void rsqrt_at_level0(const operands<T>& t) {
  in_repeats<T>(t.count, [&](std::int32_t offset, std::uint64_t mask, std::uint8_t repeats) {
    AscendC::Rsqrt<T, true, Config>(t.dst[offset], t.x[offset], mask, repeats, {});
  });
}

inline void add_rsqrt(plan_list& plans) {
  const op_definition op{.name = "rsqrt",
                         .variables = {"x"},
                         .reference = meaning::rsqrt,
                         // The worst inputs of the estimate and of Sqrt then Div; the end of the refined modes' range.
                         .hard_cases = {{0x1.0cp0}, {0x1.019566p0}, {3}, {0x1p126}}};
  add_cells<api::Rsqrt>(plans, op, {.flushes = target.flushes},
                        [](const auto& t) { AscendC::Rsqrt(t.dst, t.x, t.count); });

  const auto level2 = []<class T, const auto & Config>(const operands<T>& t) {
    AscendC::Rsqrt<T, Config>(t.dst, t.x, t.count);
  };
  const auto level0 = []<class T, const auto & Config>(const operands<T>& t) { rsqrt_at_level0<T, Config>(t); };
  if (target.level0_rsqrt_divides) add_config_cells<ULPGATE_ALGORITHM(Rsqrt, INTRINSIC)>(plans, op, {"level0"}, level0);
  add_config_cells<ULPGATE_ALGORITHM(Rsqrt, PRECISION_1ULP_FTZ_TRUE)>(plans, op, {"precision_1ulp_ftz_true", true},
                                                                      level2);

  // In half, these modes still flush the largest subnormal. In float, the two levels take different sequences.
  const auto add_precise = [&]<api Function, const auto & Config>(const std::string& name) {
    add_config_cells<Function, Config, f16_only>(plans, op, {name, true}, level2);
    add_config_cells<Function, Config, f32_and_bf16>(plans, op, {name, false, refined_root_domain}, level2);
    add_config_cells<Function, Config, f32_and_bf16>(plans, op, {name + "+level0", false, refined_root_domain}, level0);
  };
  add_precise.operator()<ULPGATE_ALGORITHM(Rsqrt, FAST_INVERSE)>("fast_inverse");
  add_precise.operator()<ULPGATE_ALGORITHM(Rsqrt, PRECISION_0ULP_FTZ_FALSE)>("precision_0ulp_ftz_false");
  add_precise.operator()<ULPGATE_ALGORITHM(Rsqrt, PRECISION_1ULP_FTZ_FALSE)>("precision_1ulp_ftz_false");
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
