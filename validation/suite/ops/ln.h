#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_ln(plan_list& plans) {
  const op_definition op{.name = "ln",
                         .variables = {"x"},
                         .reference = meaning::ln,
                         // Around 1 and the split of the significand; then results so near a tie that double misleads.
                         .hard_cases = {{1},
                                        {0.70710678},
                                        {1.41421356},
                                        {0x1.060106p0},
                                        {0x1.827a74p-7},
                                        {0x1.2f1fd6p3},
                                        {0x1.bacb4ap25},
                                        {0x1.b121a6p76},
                                        {0x1.6351d8p95}}};
  add_cells<api::Ln>(plans, op, {.flushes = target.flushes}, [](const auto& t) { AscendC::Ln(t.dst, t.x, t.count); });

  // The mode that keeps subnormals still flushes the largest one.
  const auto call = []<class T, const auto & Config>(const operands<T>& t) {
    AscendC::Ln<T, Config>(t.dst, t.x, t.count);
  };
  add_config_cells<ULPGATE_ALGORITHM(Ln, PRECISION_1ULP_FTZ_TRUE)>(plans, op, {"precision_1ulp_ftz_true", true}, call);
  add_config_cells<ULPGATE_ALGORITHM(Ln, PRECISION_1ULP_FTZ_FALSE)>(plans, op, {"precision_1ulp_ftz_false", true},
                                                                    call);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
