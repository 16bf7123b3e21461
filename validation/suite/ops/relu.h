#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_relu(plan_list& plans) {
  add_cells<api::Relu>(plans, {"relu", {"x"}, meaning::relu}, {},
                       [](const auto& t) { AscendC::Relu(t.dst, t.x, t.count); });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
