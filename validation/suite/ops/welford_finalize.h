#pragma once

#include "validation/suite/samples.h"
#include "validation/suite/series_builder.h"
#include "validation/suite/welford_call.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline void add_welford_finalize(plan_list& plans) {
  using enum reference::statistic;
  if (!target.accepts(api::WelfordFinalize, dtype::f32)) return;
  const std::pair<const char*, welford_path> paths[] = {
      {"plain", welford_path::plain}, {"tail", welford_path::tail}, {"counts", welford_path::counts}};
  for (const auto& [path_name, path] : paths) {
    for (const auto& [output_name, output] :
         {std::pair{"mean", mean}, {"variance", variance}, {"corrected_variance", corrected_variance}}) {
      for (const bool small_buffer : {false, true}) {
        // Only the older generation's bits depend on the buffer, and only the newer has the correction.
        if (target.library == workplace::registers ? small_buffer : output == corrected_variance) continue;
        const std::string name = std::string(path_name) + "+" + output_name + (small_buffer ? "+small_buffer" : "");
        series_op op{.statistic = output,
                     .lengths = {8, 56, 64, 72, 120, 128, 136, 200, 264, 8264},
                     .complete = std::bind_front(give_counts, path)};
        if (output != corrected_variance) op.hazards = finalize_hazards(path, target.library);
        cell_plan plan = series_plan(target, "welford_finalize", name, dtype::f32, dtype::f32, op);
        plan.traits = {welford_trait};
        plan.tensors.kernel =
            on_one_core([path = path, output = output, small_buffer](AscendC::TPipe& pipe, const series& sample) {
              const reference::groups& data = sample.data;
              return finalize(pipe, tensor_of<float>(pipe, data.means), tensor_of<float>(pipe, data.deviations),
                              data.counts, {path, output, small_buffer});
            });
        add_plan(plans, plan, false);
      }
    }
  }
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
