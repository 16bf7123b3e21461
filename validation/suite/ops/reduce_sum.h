#pragma once

#include "validation/suite/series_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

enum class sum_call : std::uint8_t { count, level0, repeat, block, pair };

template <class T>
AscendC::LocalTensor<T> sum_with(sum_call call, AscendC::TPipe& pipe, const AscendC::LocalTensor<T>& values,
                                 std::int32_t count) {
  constexpr std::int32_t lanes = repeat_bytes / sizeof(T);
  const auto sum = new_tensor<T>(pipe, lanes);
  const auto work = new_tensor<T>(pipe, 256);
  switch (call) {
    case sum_call::count: AscendC::ReduceSum(sum, values, work, count); break;
    case sum_call::level0:
      AscendC::ReduceSum(sum, values, work, std::min(count, lanes), (count + lanes - 1) / lanes, 8);
      break;
    case sum_call::repeat: AscendC::WholeReduceSum(sum, values, count, 1, 1, 1, 8); break;
    case sum_call::block: AscendC::BlockReduceSum(sum, values, 1, count, 1, 1, 8); break;
    case sum_call::pair: AscendC::PairReduceSum(sum, values, 1, count, 1, 1, 8); break;
  }
  return sum;
}

constexpr trait trait_of(sum_order order) {
  switch (order) {
    case sum_order::trees: break;
    case sum_order::tail_last: return trait::sum_tail_last;
    case sum_order::repeats_in_sequence: return trait::sum_in_sequence;
    case sum_order::few_repeats_lane_wise: return trait::sum_lane_wise;
  }
  return trait::sum_trees;
}

inline cell_plan sum_plan(sum_call call, dtype type) {
  constexpr const char* names[] = {"default", "level0", "repeat", "block", "pair"};
  const std::size_t lanes = type == dtype::f16 ? 128 : 64;
  const std::size_t block = lanes / blocks_per_repeat;
  const std::vector<std::size_t> lengths[] = {{1, block - 1, block + 1, lanes - 1, lanes, lanes + 1, 2 * lanes,
                                               2 * lanes + 1, 3 * lanes, 3 * lanes + 1, 4 * lanes, 4 * lanes + 1, 4097},
                                              {block + 1, lanes, 2 * lanes, 3 * lanes, 5 * lanes, 65 * lanes},
                                              {block - 1, block + 1, lanes - 1, lanes},
                                              {3, block - 1, block},
                                              {2, 2, 2}};
  series_op op{.statistic = reference::statistic::sum, .lengths = lengths[static_cast<int>(call)]};
  if (call == sum_call::count && type == dtype::f16)
    op.hazards = {
        {.data = {std::vector<double>(128, 600)}, .note = "128 values of 600: there is no wider accumulator"}};
  cell_plan plan = series_plan(target, "reduce_sum", names[static_cast<int>(call)], type, type, op);
  plan.traits = {trait_of(call == sum_call::count ? target.sums : sum_order::trees)};
  return plan;
}

inline void add_reduce_sum(plan_list& plans) {
  for_each_type([&]<class T>() {
    constexpr dtype type = dtype_of<T>();
    if constexpr (all_floats.has(type) && target.accepts(api::ReduceSum, type)) {
      for (const sum_call call :
           {sum_call::count, sum_call::level0, sum_call::repeat, sum_call::block, sum_call::pair}) {
        cell_plan plan = sum_plan(call, type);
        plan.tensors.kernel = on_one_core([call](AscendC::TPipe& pipe, const series& sample) {
          return sum_with(call, pipe, tensor_of<T>(pipe, sample.data.means),
                          static_cast<std::int32_t>(sample.data.means.size()));
        });
        add_plan(plans, plan, type == dtype::f16 && (call == sum_call::count || target.saturates_by_default));
      }
    } else if constexpr (type == dtype::bf16 && computes_bf16_in_float(api::ReduceSum)) {
      cell_plan plan = sum_plan(sum_call::count, type);
      plan.traits.insert(trait::via_float);
      plan.tensors.kernel = on_one_core([](AscendC::TPipe& pipe, const series& sample) {
        const auto count = static_cast<std::int32_t>(sample.data.means.size());
        const auto sum = new_tensor<T>(pipe, 1);
        AscendC::Cast(sum, sum_with(sum_call::count, pipe, widened_tensor_of<T>(pipe, sample.data.means), count),
                      RoundMode::CAST_RINT, 1);
        return sum;
      });
      add_plan(plans, plan, false);
    }
  });
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
