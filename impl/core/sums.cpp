// The sums, in each architecture's order. Masked lanes count as +0.
#include "impl/core/sums.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "impl/core/addressing.h"

namespace ulpgate {
namespace {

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
  return lanes;
}

// v0 + v1, (v0 + v1) + v2 or (v0 + v1) + (v2 + v3), into the first repeat.
void add_repeats_lane_wise(const instruction& add, const lane_plan& plan, std::byte* lanes) {
  const auto add_into = [&](std::int64_t to, std::int64_t from) {
    std::byte* sum = lanes + to * repeat_bytes;
    run_lanes(add, sum, {{{sum}, {lanes + from * repeat_bytes}}}, plan.mask_of(from).end());
  };
  add_into(0, 1);
  if (plan.repeats == 4) add_into(2, 3);
  if (plan.repeats >= 3) add_into(0, 2);
}

}  // namespace

void run_group_sums(const vector_call& call, sum_group group) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_lanes(state, call);
  std::vector<std::byte> lanes = gather_repeats(state, call, plan);
  const auto size = static_cast<int>(size_of(call.kind.type));
  const int width = group == sum_group::pair    ? 2
                    : group == sum_group::block ? static_cast<int>(block_bytes) / size
                                                : plan.lanes_per_repeat;
  const int sums_per_repeat = plan.lanes_per_repeat / width;
  sum_trees(state.select(call.kind), lanes.data(), plan.repeats * sums_per_repeat, width);

  const bool writes_masked =
      group == sum_group::repeat ||
      (group == sum_group::pair ? state.arch.masked_pair_sums_are_zero : state.arch.masked_block_sums_are_zero);
  const auto for_each_sum = [&](auto visit) {
    for (std::int64_t repeat = 0; repeat < plan.repeats; ++repeat) {
      for (int index = 0; index < sums_per_repeat; ++index) {
        if (!writes_masked && plan.mask_of(repeat).slice(index * width, width) == 0) continue;
        visit((repeat * call.result.repeat_stride * sums_per_repeat + index) * size,
              (repeat * sums_per_repeat + index) * size);
      }
    }
  };
  std::int64_t reach = 0;
  for_each_sum([&](std::int64_t to, std::int64_t) { reach = std::max(reach, to + size); });
  check_tensor(state, call.from, "dst", call.result.tensor, reach,
               std::min<std::size_t>(block_bytes, std::size_t{1} * sums_per_repeat * size));
  for_each_sum(
      [&](std::int64_t to, std::int64_t from) { std::memcpy(call.result.tensor.data + to, &lanes[from], size); });
}

void run_total_sum(const vector_call& call) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_lanes(state, call);
  std::vector<std::byte> lanes = gather_repeats(state, call, plan);
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  const bool in_sequence = state.arch.sums == sum_order::repeats_in_sequence && call.lanes.form == call_form::count;
  const local_view& work = call.sources[1].tensor;
  check_tensor(state, call.from, "dst", call.result.tensor, size, size);
  check_tensor(state, call.from, "sharedTmpBuffer", work, in_sequence ? 0 : plan.repeats * size, size);
  if (plan.repeats == 0) return;

  const instruction pair_add = state.select(call.kind);
  const instruction add = state.select({api::Add, call.kind.type, call.kind.type});
  std::int64_t sums = plan.repeats;
  if (state.arch.sums == sum_order::few_repeats_lane_wise && plan.counted && sums >= 2 && sums <= 4) {
    add_repeats_lane_wise(add, plan, lanes.data());
    sums = 1;
  }
  sum_trees(pair_add, lanes.data(), sums, plan.lanes_per_repeat);
  if (in_sequence) {
    for (std::int64_t next = 1; next < sums; ++next)
      run_lanes(add, lanes.data(), {{{lanes.data()}, {&lanes[next * size]}}}, 1);
  } else if (sums > 1) {
    std::memcpy(work.data, lanes.data(), sums * size);
    while (sums > 1) {
      const std::int64_t trees = divide_up(sums, plan.lanes_per_repeat);
      std::fill(lanes.begin() + sums * size, lanes.begin() + trees * repeat_bytes, std::byte{0});
      sum_trees(pair_add, lanes.data(), trees, plan.lanes_per_repeat);
      sums = trees;
    }
  }
  std::memcpy(call.result.tensor.data, lanes.data(), size);
}

}  // namespace ulpgate
