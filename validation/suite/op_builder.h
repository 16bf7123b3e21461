// Helpers for the files in ops/. Those are compiled once per architecture, against the headers that kernels use, so
// the suite meets every fault of dispatch that a kernel would.
#pragma once

#include <cmath>
#include <tuple>

#include "kernel_operator.h"
#include "reference/definitions.h"
#include "ulpgate/launch.h"
#include "validation/suite/plan.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

constexpr double inf = HUGE_VAL;
constexpr double not_a_number = __builtin_nan("");
constexpr type_set all_floats{dtype::f16, dtype::bf16, dtype::f32};

template <class T, class Result = T>
struct operands {
  explicit operands(const tile& given)
      : dst(given.result),
        x(given.inputs[0]),
        y(given.inputs[1]),
        z(given.inputs[2]),
        scratch(given.scratch),
        count(given.count),
        setting(given.setting) {}

  AscendC::LocalTensor<Result> dst;
  AscendC::LocalTensor<T> x;
  AscendC::LocalTensor<T> y;
  AscendC::LocalTensor<T> z;
  AscendC::LocalTensor<std::uint8_t> scratch;
  std::int32_t count;
  int setting;
};

template <class T, class Result, class Call>
tiled_call tiled(Call, int setting = 0) {
  return {[](const tile& given) { Call{}(operands<T, Result>(given)); }, dtype_of<T>(), dtype_of<Result>(), setting};
}

template <class Visit>
void for_each_type(Visit visit) {
  using all = std::tuple<half, bfloat16, float, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                         std::uint32_t, std::int64_t, std::uint64_t>;
  std::apply([&]<class... T>(T...) { (visit.template operator()<T>(), ...); }, all{});
}

constexpr bool computes_bf16_in_float(api function) {
  return target.has_bf16_cast && target.accepts(function, dtype::f32) && !target.accepts(function, dtype::bf16);
}

struct cast_call {
  void operator()(const auto& t) const {
    AscendC::SetDeqScale(1);
    AscendC::Cast(t.dst, t.x, static_cast<RoundMode>(t.setting), t.count);
  }
};

// Cells for each of `Types` that the architecture accepts. `call` gets an operands<T> and captures nothing.
template <api Function, auto Types = [](dtype) { return true; }, class Call>
void add_cells(plan_list& plans, const op_definition& op, const variant& kind, Call call) {
  for_each_type([&]<class T>() {
    if constexpr (!Types(dtype_of<T>())) {
    } else if constexpr (target.accepts(Function, dtype_of<T>())) {
      add_tiled(plans, target, op, kind, tiled<T, T>(call));
    } else if constexpr (std::is_same_v<T, bfloat16> && computes_bf16_in_float(Function) && Function != api::Not) {
      tiled_call widened = tiled<float, float>(call);
      widened.widen = [](const tile& given) {
        AscendC::Cast(operands<T, float>(given).dst, operands<T>(given).x, RoundMode::CAST_NONE, given.count);
      };
      widened.narrow = [](const tile& given) {
        AscendC::Cast(operands<T>(given).dst, operands<float>(given).x, RoundMode::CAST_RINT, given.count);
      };
      add_tiled(plans, target, op, kind, widened);
    }
  });
}

inline constexpr auto float_types = [](dtype type) { return !is_integer(type); };
inline constexpr auto integer_types = [](dtype type) { return is_integer(type); };
inline constexpr auto f32_and_bf16 = [](dtype type) { return type == dtype::f32 || type == dtype::bf16; };
inline constexpr auto f16_and_f32 = [](dtype type) { return type == dtype::f16 || type == dtype::f32; };
inline constexpr auto f16_only = [](dtype type) { return type == dtype::f16; };

template <class Config, auto Algo>
inline constexpr Config config_with{Algo};

// The same for one Config algorithm. `call` takes the element type and the Config as template arguments.
template <api Function, const auto& Config, auto Types = float_types, class Call>
void add_config_cells(plan_list& plans, const op_definition& op, const variant& kind, Call) {
  constexpr auto offered = [](dtype type) {
    return Types(type) && accepts_algorithm(target, Function, type == dtype::bf16 ? dtype::f32 : type,
                                            AscendC::algorithm_of(Config.algo));
  };
  add_cells<Function, offered>(plans, op, kind,
                               []<class T>(const operands<T>& t) { Call{}.template operator()<T, Config>(t); });
}

#define ULPGATE_ALGORITHM(function, enumerator) \
  api::function, config_with<AscendC::function##Config, AscendC::function##Algo::enumerator>

// The vendor gives its refined square roots for inputs up to 2^126.
constexpr std::array<double, 2> refined_root_domain{0, 0x1p126};

// Covers `count` lanes with level-0 calls: call(offset, mask, repeats).
template <class T, class Call>
void in_repeats(std::int32_t count, Call call) {
  constexpr std::int32_t lanes = repeat_bytes / sizeof(T);
  if (count >= lanes) call(0, std::uint64_t{lanes}, static_cast<std::uint8_t>(count / lanes));
  if (count % lanes != 0) call(count - count % lanes, static_cast<std::uint64_t>(count % lanes), std::uint8_t{1});
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
