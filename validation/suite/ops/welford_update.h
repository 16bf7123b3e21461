#pragma once

#include "validation/suite/samples.h"
#include "validation/suite/series_builder.h"
#include "validation/suite/welford_call.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline constexpr AscendC::WelfordUpdateConfig keeping_idle_lanes{true};

// Deals the samples into lanes, row by row, and returns each lane's mean and sum of squared deviations.
template <class T>
std::array<AscendC::LocalTensor<float>, 2> update_lanes(AscendC::TPipe& pipe, const series& sample) {
  constexpr bool via_float = !target.accepts(api::WelfordUpdate, dtype_of<T>());
  const auto lanes = static_cast<std::uint32_t>(sample.lanes);
  const auto width = static_cast<std::int32_t>(std::max(lanes, 16U));
  std::array<AscendC::LocalTensor<float>, 2> state[2];
  for (auto& pair : state) pair = {new_tensor<float>(pipe, width), new_tensor<float>(pipe, width)};
  for (const auto& tensor : state[0]) AscendC::Duplicate(tensor, 0.0F, width);
  const auto row = new_tensor<T>(pipe, width);
  const auto wide_row = new_tensor<float>(pipe, width);
  const auto scratch = new_tensor<std::uint8_t>(pipe, 768);

  const std::vector<double>& values = sample.data.means;
  std::uint32_t rows = 0;
  for (std::size_t first = 0; first < values.size(); first += lanes, std::swap(state[0], state[1])) {
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(lanes, values.size() - first));
    for (std::uint32_t at = 0; at < count; ++at) row.SetValue(at, values[first + at]);
    const AscendC::WelfordUpdateParam para{1, static_cast<std::uint32_t>(width), count, 1 / static_cast<float>(++rows)};
    const auto update = [&]<class U>(const AscendC::LocalTensor<U>& x) {
      AscendC::WelfordUpdate<U, float, false, keeping_idle_lanes>(state[1][0], state[1][1], state[0][0], state[0][1], x,
                                                                  scratch, para);
    };
    if constexpr (via_float) {
      AscendC::Cast(wide_row, row, RoundMode::CAST_NONE, width);
      update(wide_row);
    } else {
      update(row);
    }
  }
  return state[0];
}

template <class T>
void add_welford_pipeline(plan_list& plans, const char* name, reference::statistic output, bool one_lane) {
  series_op op{.statistic = output,
               .lengths = one_lane ? std::vector<std::size_t>{1, 2, 3, 17, 64, 257}
                                   : std::vector<std::size_t>{16, 17, 63, 64, 65, 129, 417, 4097},
               .complete = std::bind_front(give_lanes, one_lane)};
  if (std::is_same_v<T, float> && one_lane) op.hazards = update_hazards();
  cell_plan plan = series_plan(target, "welford_update", name, dtype_of<T>(), dtype::f32, op);
  if (!one_lane) plan.traits = {welford_trait};
  if (!target.accepts(api::WelfordUpdate, dtype_of<T>())) plan.traits.insert(trait::via_float);
  plan.tensors.kernel = on_one_core([output, one_lane](AscendC::TPipe& pipe, const series& sample) {
    const auto [means, deviations] = update_lanes<T>(pipe, sample);
    if (one_lane) return output == reference::statistic::mean ? means : deviations;
    std::vector<double> counts(sample.lanes);
    for (std::size_t at = 0; at < sample.data.means.size(); ++at) ++counts[at % sample.lanes];
    return finalize(pipe, means, deviations, counts, {welford_path::tail, output});
  });
  add_plan(plans, plan, false);
}

// `mean` and `variance` are of Update followed by Finalize. The `lane` variants are Update's own outputs.
inline void add_welford_update(plan_list& plans) {
  using enum reference::statistic;
  for_each_type([&]<class T>() {
    if constexpr (target.accepts(api::WelfordUpdate, dtype_of<T>()) ||
                  (std::is_same_v<T, bfloat16> && computes_bf16_in_float(api::WelfordUpdate))) {
      add_welford_pipeline<T>(plans, "mean", mean, false);
      add_welford_pipeline<T>(plans, "variance", variance, false);
      add_welford_pipeline<T>(plans, "lane_mean", mean, true);
      add_welford_pipeline<T>(plans, "lane_deviations", squared_deviations, true);
    }
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
