#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_exp(plan_list& plans) {
  const op_definition op{.name = "exp",
                         .variables = {"x"},
                         .reference = meaning::exp,
                         // The ends of the finite, normal and non-zero ranges; where the result leaves 1; near ties.
                         .hard_cases = {{0x1.62e42ep6},
                                        {-0x1.5d589ep6},
                                        {-0x1.9fe368p6},
                                        {-96},
                                        {0x1p-24},
                                        {-0x1p-25},
                                        {0x1p-25},
                                        {-0x1.d2259ap3},
                                        {0x1.112856p6},
                                        {-0x1.ce651ep-8}}};
  add_cells<api::Exp>(plans, op, {.flushes = target.flushes}, [](const auto& t) { AscendC::Exp(t.dst, t.x, t.count); });

  const auto call = []<class T, const auto & Config>(const operands<T>& t) {
    AscendC::Exp<T, Config>(t.dst, t.x, t.count);
  };
  add_config_cells<ULPGATE_ALGORITHM(Exp, PRECISION_1ULP_FTZ_TRUE)>(plans, op, {"precision_1ulp_ftz_true", true}, call);
  add_config_cells<ULPGATE_ALGORITHM(Exp, PRECISION_1ULP_FTZ_FALSE)>(plans, op, {"precision_1ulp_ftz_false"}, call);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
