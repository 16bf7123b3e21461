#pragma once

#include "validation/score/encoding.h"
#include "validation/suite/op_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

// A cell's dtype is the source. Its variant is the destination and the round mode, such as f16_floor.
inline void add_cast_modes(plan_list& plans, tiled_call call) {
  constexpr const char* modes[] = {"none", "rint", "floor", "ceil", "round", "trunc", "odd"};
  const auto [precision, max_exponent] = format_of(call.result);
  const bool ignores_mode = call.source == dtype::i32 && call.result == dtype::f16;
  for (call.setting = 0; call.setting < (ignores_mode ? 1 : std::ssize(modes)); ++call.setting) {
    if (!cast_modes(target, call.source, call.result).has(static_cast<RoundMode>(call.setting))) continue;
    const std::string direction = modes[std::max(call.setting, 1)];
    const bool to_whole = is_integer(call.result) || call.result == call.source;
    const op_definition op{.name = "cast",
                           .variables = {"x"},
                           .reference = to_whole ? meaning::cast_to_integer(direction)
                                                 : meaning::cast_to_float(direction, precision, max_exponent),
                           // Where half, bf16 and the integers overflow or underflow; ties.
                           .hard_cases = {{65520},
                                          {65504},
                                          {0x1p-25},
                                          {0x1.ffp127},
                                          {32767.5},
                                          {-32768.5},
                                          {0x1p31},
                                          {0x1p63},
                                          {0.5},
                                          {-2.5},
                                          {16777217}}};
    add_tiled(plans, target, op, {std::string(name_of(call.result)) + "_" + modes[call.setting]}, call);
  }
}

inline void add_cast(plan_list& plans) {
  for_each_type([&]<class From>() {
    for_each_type([&]<class To>() {
      if constexpr (!cast_modes(target, dtype_of<From>(), dtype_of<To>()).empty())
        add_cast_modes(plans, tiled<From, To>(cast_call{}));
    });
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
