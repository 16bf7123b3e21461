#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

// Each value is spread over a row, and the row's last element is scored.
inline void add_broadcast(plan_list& plans) {
  const op_definition op{
      .name = "broadcast", .variables = {"x"}, .reference = meaning::unchanged, .samples_floats = true};
  add_cells<api::Broadcast, float_types>(plans, op, {.bitwise = true}, []<class T>(const operands<T>& t) {
    constexpr std::uint32_t rows = block_bytes / sizeof(T);
    constexpr std::uint32_t columns = 3;
    const std::uint32_t shapes[][2] = {{rows, columns}, {rows, 1}};
    const auto spread = t.scratch.template ReinterpretCast<T>();
    for (std::int32_t first = 0; first < t.count; first += rows) {
      AscendC::Broadcast<T, 2, 1>(spread, t.x[first], shapes[0], shapes[1]);
      for (std::uint32_t row = 0; row < rows; ++row) t.dst(first + row) = spread(row * columns + columns - 1);
    }
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
