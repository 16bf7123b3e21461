// Sums, maxima and minima of each pair, block or repeat.
#include <algorithm>
#include <cstring>

#include "impl/vector/reductions.h"

namespace ulpgate {
namespace {

// Each repeat's extreme and its index, in the given order. An index alone takes 32 bits.
void write_extremes(const core& state, const vector_call& call, const lane_plan& plan,
                    const std::vector<std::byte>& lanes, const std::byte* extremes, ReduceOrder order) {
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  const bool only_index = order == ReduceOrder::ORDER_ONLY_INDEX;
  const std::int64_t unit = only_index ? 4 : 2 * size;
  const std::int64_t pitch = call.result.repeat_stride * unit;
  check_tensor(state, call.from, "dst", call.result.tensor, plan.repeats == 0 ? 0 : (plan.repeats - 1) * pitch + unit,
               unit);
  for (std::int64_t repeat = 0; repeat < plan.repeats; ++repeat) {
    std::byte* place = call.result.tensor.data + repeat * pitch;
    const std::uint64_t index = find_extreme({extremes + repeat * size, call.kind.type, repeat, 1}, plan, lanes).lane;
    const bool value_first = order == ReduceOrder::ORDER_VALUE_INDEX;
    std::memcpy(place + (value_first ? size : 0), &index, only_index ? 4 : size);
    if (!only_index) std::memcpy(place + (value_first ? 0 : size), extremes + repeat * size, size);
  }
}

}  // namespace

void run_group_reduction(const vector_call& call, lane_grouping group, ReduceOrder order) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_grouped_lanes(state, call);
  std::vector<std::byte> lanes = gather_repeats(state, call, plan);
  const bool has_order = group == lane_grouping::repeat && call.kind.function != api::ReduceSum;
  if (has_order && !state.arch.reduce_orders.has(order))
    fault(call.from, "this ReduceOrder does not exist here, and a device would write its results in another");
  const bool with_index = has_order && order != ReduceOrder::ORDER_ONLY_VALUE;
  const std::vector<std::byte> unreduced = with_index ? lanes : std::vector<std::byte>();
  const auto size = static_cast<int>(size_of(call.kind.type));
  const int width = group == lane_grouping::pair    ? 2
                    : group == lane_grouping::block ? static_cast<int>(block_bytes) / size
                                                    : plan.lanes_per_repeat;
  const int groups_per_repeat = plan.lanes_per_repeat / width;
  reduce_trees(state, state.select(call.kind), lanes.data(), plan.repeats * groups_per_repeat, width);
  if (with_index) return write_extremes(state, call, plan, unreduced, lanes.data(), order);

  const bool writes_masked =
      group == lane_grouping::repeat ||
      (group == lane_grouping::pair ? state.arch.masked_pair_sums_are_zero : state.arch.masked_block_sums_are_zero);
  const auto for_each_group = [&](auto visit) {
    for (std::int64_t repeat = 0; repeat < plan.repeats; ++repeat) {
      for (int index = 0; index < groups_per_repeat; ++index) {
        if (!writes_masked && plan.mask_of(repeat).slice(index * width, width) == 0) continue;
        visit((repeat * call.result.repeat_stride * groups_per_repeat + index) * size,
              (repeat * groups_per_repeat + index) * size);
      }
    }
  };
  std::int64_t reach = 0;
  for_each_group([&](std::int64_t to, std::int64_t) { reach = std::max(reach, to + size); });
  check_tensor(state, call.from, "dst", call.result.tensor, reach,
               std::min<std::size_t>(block_bytes, std::size_t{1} * groups_per_repeat * size));
  for_each_group(
      [&](std::int64_t to, std::int64_t from) { std::memcpy(call.result.tensor.data + to, &lanes[from], size); });
}

}  // namespace ulpgate
