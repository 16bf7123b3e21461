#pragma once

#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

// Of each pair of inputs, placed in one repeat so that they meet at the last level of the tree.
template <AscendC::ReduceType Type>
struct extreme_call {
  template <class T>
  void operator()(const operands<T>& t) const {
    constexpr std::uint64_t lanes = repeat_bytes / sizeof(T);
    const std::uint64_t ends[] = {lanes == 64 ? 1 | 1ULL << 63 : 1, lanes == 64 ? 0 : 1ULL << 63};
    const auto repeat = t.scratch.template ReinterpretCast<T>();
    constexpr ReduceOrder order = target.reduce_orders.has(ReduceOrder::ORDER_ONLY_VALUE)
                                      ? ReduceOrder::ORDER_ONLY_VALUE
                                      : ReduceOrder::ORDER_VALUE_INDEX;
    for (std::int32_t at = 0; at < t.count; ++at) {
      repeat(0) = t.x(at);
      repeat(lanes - 1) = t.y(at);
      AscendC::ReduceRepeat<Type, T>(repeat[lanes], repeat, ends, 1, 1, 1, 8, order);
      t.dst(at) = repeat(lanes);
    }
  }
};

inline void add_extremes(plan_list& plans) {
  add_cells<api::ReduceMax, f16_and_f32>(plans, {"max", {"a", "b"}, meaning::max}, {"reduce"},
                                         extreme_call<AscendC::ReduceType::MAX>{});
  add_cells<api::ReduceMin, f16_and_f32>(plans, {"min", {"a", "b"}, meaning::min}, {"reduce"},
                                         extreme_call<AscendC::ReduceType::MIN>{});
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
