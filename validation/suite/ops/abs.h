#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_abs(plan_list& plans) {
  const auto call = [](const auto& t) { AscendC::Abs(t.dst, t.x, t.count); };
  add_cells<api::Abs>(plans, {"abs", {"x"}, meaning::abs}, {}, call);

  const op_definition magnitude{
      .name = "abs",
      .variables = {"re", "im"},
      .reference = meaning::complex_abs,
      .hazards = {{"the squares overflow long before the magnitude does", dtype::f16, {300, 0}},
                  {"the squares overflow long before the magnitude does", dtype::f32, {2e19, 0}}}};
  for_each_type([&]<class T>() {
    if constexpr (std::is_same_v<T, half> || std::is_same_v<T, float>) {
      if constexpr (target.accepts(api::Abs, dtype_of<complex_of<T>>()))
        add_tiled(plans, target, magnitude, {}, tiled<complex_of<T>, T>(call));
    }
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
