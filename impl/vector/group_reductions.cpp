// Sums, maxima and minima of each pair, block or repeat.
#include <algorithm>
#include <bit>
#include <cstring>

#include "impl/vector/reductions.h"

namespace ulpgate {
namespace {

bool keeps_extreme(const core& state, const vector_call& call) {
  return state.arch.accepts(api::GetReduceRepeatMaxMinSpr, call.kind.type);
}

// For GetReduceRepeatMaxMinSpr. Its page defines the index only for adjacent repeats in normal mode.
void keep_extreme(core& state, const vector_call& call, const strided_lanes& source,
                  const std::vector<std::byte>& lanes, const std::byte* extremes) {
  const lane_plan& plan = source.plan();
  if (plan.repeats == 0) return;
  const std::size_t size = size_of(call.kind.type);
  const auto width = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(plan.repeats));
  std::vector<std::byte> best(extremes, extremes + plan.repeats * size);
  best.resize(width * size);
  fill_neutral(call.kind, best.data() + plan.repeats * size, width - plan.repeats);
  reduce_trees(state, state.select(call.kind), best.data(), 1, width);
  extreme_register& kept = state.registers.extreme = {.value = 0};
  std::memcpy(&kept.value, best.data(), size);
  if (plan.counted || !source.is_contiguous()) return;
  std::int64_t repeat = 0;
  while (repeat + 1 < plan.repeats && std::memcmp(extremes + repeat * size, best.data(), size) != 0) ++repeat;
  const int lane = find_extreme({best.data(), call.kind.type, repeat, 1}, plan, lanes).lane;
  kept.index = static_cast<std::uint32_t>(repeat * plan.lanes_per_repeat + lane);
}

// In the result's type, which for a sum of 16-bit integers is wider.
std::vector<std::byte> widened_repeats(const core& state, const vector_call& call, const strided_lanes& source) {
  std::vector<std::byte> lanes = gather_repeats(call, source);
  if (call.kind.type == call.kind.source) return lanes;
  const std::size_t count = lanes.size() / size_of(call.kind.source);
  std::vector<std::byte> wide(count * size_of(call.kind.type));
  state.run(state.select({api::Cast, call.kind.type, call.kind.source}), wide.data(), {{{lanes.data()}}}, count);
  return wide;
}

// Each repeat's extreme and its index, in the given order. An index alone takes 32 bits.
void find_extremes(core& state, const vector_call& call, const strided_lanes& source, ReduceOrder order) {
  const lane_plan& plan = source.plan();
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  const bool only_index = order == ReduceOrder::ORDER_ONLY_INDEX;
  const bool value_first = order == ReduceOrder::ORDER_VALUE_INDEX;
  const std::int64_t unit = only_index ? 4 : 2 * size;
  const row_layout results{unit, call.result.repeat_stride * unit, plan.repeats};
  issue(state, call.from, pipe_id::vector,
        {reads("src", &call.sources[0].tensor, source), writes("dst", &call.result.tensor, results).aligned_to(unit)},
        [&] {
          const std::vector<std::byte> lanes = gather_repeats(call, source);
          std::vector<std::byte> extremes = lanes;
          reduce_trees(state, state.select(call.kind), extremes.data(), plan.repeats, plan.lanes_per_repeat);
          if (keeps_extreme(state, call)) keep_extreme(state, call, source, lanes, extremes.data());
          for (std::int64_t repeat = 0; repeat < plan.repeats; ++repeat) {
            std::byte* place = call.result.tensor.data + repeat * results.pitch;
            const std::uint64_t index =
                find_extreme({&extremes[repeat * size], call.kind.type, repeat, 1}, plan, lanes).lane;
            std::memcpy(place + (value_first ? size : 0), &index, only_index ? 4 : size);
            if (!only_index) std::memcpy(place + (value_first ? 0 : size), &extremes[repeat * size], size);
          }
        });
}

void reduce_groups(core& state, const vector_call& call, const strided_lanes& source, lane_grouping group) {
  const lane_plan& plan = source.plan();
  const auto size = static_cast<int>(size_of(call.kind.type));
  const int width = group == lane_grouping::pair    ? 2
                    : group == lane_grouping::block ? static_cast<int>(block_bytes) / size
                                                    : plan.lanes_per_repeat;
  const int groups_per_repeat = plan.lanes_per_repeat / width;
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
  const local_view& result = call.result.tensor;
  range_list written;
  std::int64_t extent = 0;
  for_each_group([&](std::int64_t to, std::int64_t) {
    extent = std::max(extent, to + size);
    if (state.is_observed()) written.add(result.data + to, size);
  });
  const int alignment = std::min<int>(block_bytes, groups_per_repeat * size);
  issue(
      state, call.from, pipe_id::vector,
      {reads("src", &call.sources[0].tensor, source), writes("dst", &result, {written, extent}).aligned_to(alignment)},
      [&] {
        std::vector<std::byte> lanes = widened_repeats(state, call, source);
        const bool keeps =
            group == lane_grouping::repeat && call.kind.function != api::ReduceSum && keeps_extreme(state, call);
        const std::vector<std::byte> unreduced = keeps ? lanes : std::vector<std::byte>();
        reduce_trees(state, state.select({call.kind.function, call.kind.type, call.kind.type}), lanes.data(),
                     plan.repeats * groups_per_repeat, width);
        if (keeps) keep_extreme(state, call, source, unreduced, lanes.data());
        for_each_group([&](std::int64_t to, std::int64_t from) { std::memcpy(result.data + to, &lanes[from], size); });
      });
}

}  // namespace

void run_group_reduction(const vector_call& call, lane_grouping group, ReduceOrder order) {
  core& state = core::current(call.from);
  vector_call of_source = call;  // A wider result does not shorten the repeat.
  of_source.kind.type = call.kind.source;
  const lane_plan plan = plan_grouped_lanes(state, of_source, api::ReduceDataBlock);
  const strided_lanes source = reduced_lanes(call, plan);
  const bool has_order = group == lane_grouping::repeat && call.kind.function != api::ReduceSum;
  if (has_order && !state.arch.reduce_orders.has(order))
    fault(call.from, "this ReduceOrder does not exist here, and a device would write its results in another");
  if (has_order && order != ReduceOrder::ORDER_ONLY_VALUE) return find_extremes(state, call, source, order);
  reduce_groups(state, call, source, group);
}

}  // namespace ulpgate
