#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_neg(plan_list& plans) {
  add_cells<api::Neg>(plans, {"neg", {"x"}, meaning::neg}, {},
                      [](const auto& t) { AscendC::Neg(t.dst, t.x, t.count); });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
