#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_reciprocal(plan_list& plans) {
  const op_definition op{.name = "reciprocal",
                         .variables = {"x"},
                         .reference = meaning::reciprocal,
                         // Where the result overflows or turns subnormal; the vendor's subnormal example.
                         .hard_cases = {{0x1p-128}, {0x1p126}, {0x1p127}, {-0x36a794p-149}, {3}}};
  const auto plain = [](const auto& t) { AscendC::Reciprocal(t.dst, t.x, t.count); };
  add_cells<api::Reciprocal, float_types>(plans, op, {.flushes = target.flushes}, plain);
  add_cells<api::Reciprocal, integer_types>(plans, {"reciprocal", {"x"}, meaning::integer_reciprocal}, {}, plain);

  // On 5102 the mode that should keep subnormals takes a Div that flushes.
  const auto call = []<class T, const auto & Config>(const operands<T>& t) {
    AscendC::Reciprocal<T, Config>(t.dst, t.x, t.count);
  };
  add_config_cells<ULPGATE_ALGORITHM(Reciprocal, PRECISION_1ULP_FTZ_TRUE)>(plans, op, {"precision_1ulp_ftz_true", true},
                                                                           call);
  add_config_cells<ULPGATE_ALGORITHM(Reciprocal, PRECISION_1ULP_FTZ_FALSE)>(
      plans, op, {"precision_1ulp_ftz_false", target.early_precise_div}, call);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
