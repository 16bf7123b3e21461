#pragma once

#include "validation/suite/lerp_kernel.h"
#include "validation/suite/op_builder.h"
#include "validation/suite/samples.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

// Through the whole operator: tiling, queues and several cores.
template <class T, bool Fused>
void run_lerp(const launch_options& options, std::size_t count, std::span<const void* const> inputs, void* results) {
  const global_buffer<T> tensors[] = {global_buffer<T>(count), global_buffer<T>(count), global_buffer<T>(count),
                                      global_buffer<T>(count)};
  for (std::size_t at = 0; at < inputs.size(); ++at) std::memcpy(tensors[at].address(), inputs[at], count * sizeof(T));
  const lerp_tiling tiling = tile_lerp(count, sizeof(T), 3, target.tiling_ub_bytes, Fused);
  launch(
      static_cast<std::int64_t>(tiling.cores),
      [&] {
        lerp_kernel<T, Fused>(tensors[0].address(), tensors[1].address(), tensors[2].address(), tensors[3].address(),
                              tiling)
            .run();
      },
      options);
  std::memcpy(results, tensors[3].address(), count * sizeof(T));
}

inline void add_lerp(plan_list& plans) {
  const auto op = std::make_shared<op_definition>(
      op_definition{.name = "lerp",
                    .variables = {"start", "end", "weight"},
                    .reference = meaning::lerp,
                    .scale = meaning::lerp_scale,
                    .hazards = {{"a large start absorbs the end, at weight 1", {dtype::f32, dtype::bf16}, {1e8, 1, 1}},
                                {"a large start absorbs the end, at weight 1", dtype::f16, {60000, 0.001, 1}},
                                {"the result cancels", dtype::f32, {3, -7, 0.3}},
                                {"a weight near -1, where PyTorch returns 0", dtype::f32, {1, 2, -0.99999994}},
                                {"end - start overflows", dtype::f32, {-3e38, 3e38, 0.5}},
                                {"an infinite end", dtype::f32, {1, inf, 0.75}}},
                    .add_samples = add_lerp_samples});
  for_each_type([&]<class T>() {
    constexpr dtype type = dtype_of<T>();
    if constexpr (all_floats.has(type) && target.accepts(api::Mul, dtype::f32) &&
                  (type != dtype::bf16 || target.has_bf16_cast)) {
      cell_plan plan{.key = {.dtype = name_of(type)},
                     .arch = &target,
                     .op = op,
                     .input = type,
                     .rules = {type},
                     .kernel = run_lerp<T, false>};
      if (type != dtype::f32) plan.traits = {trait::via_float};
      add_plan(plans, plan, type == dtype::f16);
      if constexpr (target.fuses_multiply_add) {
        plan.key.variant = "fused";
        plan.kernel = run_lerp<T, true>;
        add_plan(plans, plan, type == dtype::f16);
      }
    }
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
