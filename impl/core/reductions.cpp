// Sums, maxima and minima, in each architecture's order.
#include "impl/core/reductions.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <vector>

#include "impl/core/addressing.h"
#include "impl/numeric/float16.h"

namespace ulpgate {
namespace {

const binary_format& format_of(dtype type) { return type == dtype::f16 ? binary16 : binary32; }

// What a masked lane counts as: +0 in a sum, and otherwise the value that cannot win.
std::uint64_t neutral_bits(const call_kind& kind) {
  if (kind.function == api::ReduceSum) return 0;
  const bool lowest = kind.function == api::ReduceMax;
  if (!is_integer(kind.type)) return format_of(kind.type).infinity() | (lowest ? format_of(kind.type).sign_bit() : 0);
  return visit_integer(kind.type, [&](auto tag) {
    using limits = std::numeric_limits<typename decltype(tag)::type>;
    return static_cast<std::uint64_t>(lowest ? +limits::min() : +limits::max());
  });
}

void fill_neutral(const call_kind& kind, std::byte* lanes, std::int64_t count) {
  const std::uint64_t bits = neutral_bits(kind);
  for (std::int64_t lane = 0; lane < count; ++lane)
    std::memcpy(lanes + lane * size_of(kind.type), &bits, size_of(kind.type));
}

// The source's repeats, one after another.
std::vector<std::byte> gather_repeats(const core& state, const vector_call& call, const lane_plan& plan) {
  const operand& given = call.sources[0];
  if (given.block_stride < 0 || given.repeat_stride < 0 || call.result.repeat_stride < 0) {
    fault(call.from, "strides must not be negative");
  }
  const strided_lanes source(given, call.kind.source, plan, call.lanes.form);
  check_tensor(state, call.from, "src", given.tensor, source.reach(plan));
  std::vector<std::byte> lanes(plan.repeats * repeat_bytes);
  if (plan.repeats != 0) source.gather(plan, 0, plan.repeats, lanes.data());
  for (std::int64_t repeat = 0; repeat < plan.repeats && call.kind.function != api::ReduceSum; ++repeat) {
    const lane_mask& mask = plan.mask_of(repeat);
    if (mask == lane_mask::first(plan.lanes_per_repeat)) continue;
    for (int lane = 0; lane < plan.lanes_per_repeat; ++lane) {
      if (mask.slice(lane, 1) == 0)
        fill_neutral(call.kind, &lanes[repeat * repeat_bytes + lane * size_of(call.kind.type)], 1);
    }
  }
  return lanes;
}

// The first active lane that holds `extreme`, counted from the start of repeat `first`. Any NaN equals another.
std::uint64_t index_of(const std::byte* extreme, dtype type, const lane_plan& plan, const std::vector<std::byte>& lanes,
                       std::int64_t first, std::int64_t repeats) {
  const auto identity = [type](const std::byte* value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, value, size_of(type));
    const binary_format& format = format_of(type);
    return !is_integer(type) && (bits & (format.sign_bit() - 1)) > format.infinity() ? format.generated_nan() : bits;
  };
  const std::uint64_t wanted = identity(extreme);
  for (std::int64_t repeat = first; repeat < first + repeats; ++repeat) {
    for (int lane = 0; lane < plan.lanes_per_repeat; ++lane) {
      if (identity(&lanes[repeat * repeat_bytes + lane * size_of(type)]) == wanted &&
          plan.mask_of(repeat).slice(lane, 1) != 0)
        return (repeat - first) * plan.lanes_per_repeat + lane;
    }
  }
  return 0;  // Saturation has changed the value.
}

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
    const std::uint64_t index = index_of(extremes + repeat * size, call.kind.type, plan, lanes, repeat, 1);
    const bool value_first = order == ReduceOrder::ORDER_VALUE_INDEX;
    std::memcpy(place + (value_first ? size : 0), &index, only_index ? 4 : size);
    if (!only_index) std::memcpy(place + (value_first ? 0 : size), extremes + repeat * size, size);
  }
}

// v0 + v1, (v0 + v1) + v2 or (v0 + v1) + (v2 + v3), into the first repeat.
void add_repeats_lane_wise(const core& state, const instruction& add, const lane_plan& plan, std::byte* lanes) {
  const auto add_into = [&](std::int64_t to, std::int64_t from) {
    std::byte* sum = lanes + to * repeat_bytes;
    state.run(add, sum, {{{sum}, {lanes + from * repeat_bytes}}}, plan.mask_of(from).end());
  };
  add_into(0, 1);
  if (plan.repeats == 4) add_into(2, 3);
  if (plan.repeats >= 3) add_into(0, 2);
}

}  // namespace

void run_group_reduction(const vector_call& call, lane_grouping group, ReduceOrder order) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_lanes(state, call);
  std::vector<std::byte> lanes = gather_repeats(state, call, plan);
  const bool with_index =
      group == lane_grouping::repeat && call.kind.function != api::ReduceSum && order != ReduceOrder::ORDER_ONLY_VALUE;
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

void run_total_reduction(const vector_call& call, bool with_index) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_lanes(state, call);
  std::vector<std::byte> lanes = gather_repeats(state, call, plan);
  const std::vector<std::byte> unreduced = with_index ? lanes : std::vector<std::byte>();
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  const bool sums = call.kind.function == api::ReduceSum;
  const bool in_sequence = sums && state.arch.sums == sum_order::repeats_in_sequence &&
                           (call.lanes.form == call_form::count || !call.lanes.set_mask);
  const bool uses_work = sums ? !in_sequence : !state.arch.register_based;
  const local_view& work = call.sources[1].tensor;
  check_tensor(state, call.from, "dst", call.result.tensor, with_index ? 2 * size : size, size);
  check_tensor(state, call.from, "sharedTmpBuffer", work, uses_work ? plan.repeats * size : 0, size);
  if (plan.repeats == 0) return;

  const instruction join = state.select(call.kind);
  const auto add = [&] { return state.select({api::Add, call.kind.type, call.kind.type}); };
  std::int64_t partials = plan.repeats;
  if (sums && state.arch.sums == sum_order::few_repeats_lane_wise && plan.counted && partials >= 2 && partials <= 4) {
    add_repeats_lane_wise(state, add(), plan, lanes.data());
    partials = 1;
  }
  reduce_trees(state, join, lanes.data(), partials, plan.lanes_per_repeat);
  if (in_sequence) {
    if (state.trace != nullptr) state.trace->has_unpublished_sum = true;
    const instruction accumulate = add();
    // A float sum never saturates, so only the last addition, which settles a NaN's bits, needs the lanes.
    std::int64_t next = 1;
    auto* floats = reinterpret_cast<float*>(lanes.data());
    for (; call.kind.type == dtype::f32 && next + 1 < partials; ++next) floats[0] += floats[next];
    for (; next < partials; ++next) state.run(accumulate, lanes.data(), {{{lanes.data()}, {&lanes[next * size]}}}, 1);
    std::memcpy(&(state.registers.accumulator = 0), lanes.data(), size);
  } else if (partials > 1) {
    if (uses_work) std::memcpy(work.data, lanes.data(), partials * size);
    while (partials > 1) {
      const std::int64_t trees = divide_up(partials, plan.lanes_per_repeat);
      fill_neutral(call.kind, lanes.data() + partials * size, trees * plan.lanes_per_repeat - partials);
      reduce_trees(state, join, lanes.data(), trees, plan.lanes_per_repeat);
      partials = trees;
    }
  }
  std::memcpy(call.result.tensor.data, lanes.data(), size);
  if (!with_index) return;
  const std::uint64_t index = index_of(lanes.data(), call.kind.type, plan, unreduced, 0, plan.repeats);
  std::memcpy(call.result.tensor.data + size, &index, size);
}

}  // namespace ulpgate
