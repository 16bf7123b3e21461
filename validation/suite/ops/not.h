#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_not(plan_list& plans) {
  for_each_type([&]<class T>() {
    constexpr bool is_signed = std::is_integral_v<T> && std::is_signed_v<T>;
    const op_definition op{"not", {"x"}, is_signed ? meaning::signed_not : meaning::unsigned_not(8 * sizeof(T))};
    add_cells<api::Not, [](dtype type) { return type == dtype_of<T>(); }>(
        plans, op, {.bitwise = true}, [](const auto& t) { AscendC::Not(t.dst, t.x, t.count); });
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
