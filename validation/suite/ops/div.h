#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_div(plan_list& plans) {
  const op_definition op{
      .name = "div",
      .variables = {"a", "b"},
      .reference = meaning::div,
      // The vendor's two subnormal examples, and quotients at the ends of the range.
      .hard_cases = {{1, -0x36a794p-149}, {0x14440bp-149, 0x53e3cfp-149}, {0x1.8p-23, 0x1p127}, {0x1p127, 0.75}}};
  add_cells<api::Div>(plans, op, {.flushes = target.flushes},
                      [](const auto& t) { AscendC::Div(t.dst, t.x, t.y, t.count); });

  const auto call = []<class T, const auto & Config>(const operands<T>& t) {
    AscendC::Div<T, Config>(t.dst, t.x, t.y, t.count);
  };
  add_config_cells<ULPGATE_ALGORITHM(Div, DIFF_COMPENSATION)>(plans, op, {"diff_compensation", true}, call);
  add_config_cells<ULPGATE_ALGORITHM(Div, PRECISION_1ULP_FTZ_TRUE)>(plans, op, {"precision_1ulp_ftz_true", true}, call);
  add_config_cells<ULPGATE_ALGORITHM(Div, PRECISION_0ULP_FTZ_TRUE)>(plans, op, {"precision_0ulp_ftz_true", true}, call);
  add_config_cells<ULPGATE_ALGORITHM(Div, PRECISION_0ULP_FTZ_FALSE)>(plans, op, {"precision_0ulp_ftz_false"}, call);
  add_config_cells<ULPGATE_ALGORITHM(Div, PRECISION_1ULP_FTZ_FALSE)>(plans, op, {"precision_1ulp_ftz_false"}, call);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
