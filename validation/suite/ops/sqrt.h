#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_sqrt(plan_list& plans) {
  const op_definition op{.name = "sqrt",
                         .variables = {"x"},
                         .reference = meaning::sqrt,
                         // The vendor's subnormal example; the nearest ties; the end of the refined modes' range.
                         .hard_cases = {{0x776672p-149}, {0x1.fffffep1}, {0x1.000002p0}, {0x1p126}}};
  add_cells<api::Sqrt>(plans, op, {.flushes = target.flushes},
                       [](const auto& t) { AscendC::Sqrt(t.dst, t.x, t.count); });

  const auto call = []<class T, const auto & Config>(const operands<T>& t) {
    AscendC::Sqrt<T, Config>(t.dst, t.x, t.count);
  };
  add_config_cells<ULPGATE_ALGORITHM(Sqrt, FAST_INVERSE)>(plans, op, {"fast_inverse", false, refined_root_domain},
                                                          call);
  add_config_cells<ULPGATE_ALGORITHM(Sqrt, PRECISION_1ULP_FTZ_TRUE)>(plans, op, {"precision_1ulp_ftz_true", true},
                                                                     call);
  add_config_cells<ULPGATE_ALGORITHM(Sqrt, PRECISION_0ULP_FTZ_FALSE)>(
      plans, op, {"precision_0ulp_ftz_false", false, refined_root_domain}, call);
  // This one still flushes the largest subnormal.
  add_config_cells<ULPGATE_ALGORITHM(Sqrt, PRECISION_1ULP_FTZ_FALSE)>(plans, op, {"precision_1ulp_ftz_false", true},
                                                                      call);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
