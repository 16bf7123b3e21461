// Compare and Select. Their masks hold one bit per lane, in a tensor or in the compare mask register.
#include <algorithm>
#include <cstring>
#include <optional>

#include "impl/core/addressing.h"

namespace ulpgate {
namespace {

// The two operands that hold values. A counted call reads them in place, and any other a repeat at a time.
class value_operands {
 public:
  value_operands(const core& state, const vector_call& call, const lane_plan& plan, std::int64_t result_bytes)
      : call_(call), plan_(plan) {
    for (int index = 0; index < 2; ++index) {
      const operand& given = call.sources[index];
      if (given.scalar != nullptr) continue;
      const char* role = index == 0 ? "src0" : "src1";
      const std::int64_t reach = walks_[index].emplace(given, call.kind.source, plan, call.lanes.form).reach(plan);
      check_tensor(state, call.from, role, given.tensor, reach);
      if (is_counted() && given.tensor.data != call.result.tensor.data &&
          overlap(call.result.tensor.data, result_bytes, given.tensor.data, reach)) {
        fault(call.from, "dst and {} overlap in part; they must coincide or be disjoint", role);
      }
    }
  }

  bool is_counted() const { return call_.lanes.form == call_form::count; }

  lane_sources from_repeat(std::int64_t repeat) {
    lane_sources lanes{};
    for (int index = 0; index < 2; ++index) {
      lanes[index] = {call_.sources[index].scalar, true};
      if (!walks_[index]) continue;
      if (!is_counted()) walks_[index]->gather(plan_, repeat, 1, staged_[index]);
      lanes[index] = {is_counted() ? walks_[index]->block(repeat, 0) : staged_[index]};
    }
    return lanes;
  }

 private:
  const vector_call& call_;
  const lane_plan& plan_;
  std::optional<strided_lanes> walks_[2];
  alignas(64) std::byte staged_[2][repeat_bytes]{};
};

}  // namespace

void run_compare(const vector_call& call) {
  core& state = core::current(call.from);
  lane_plan plan = plan_lanes(state, call);
  const bool counted = call.lanes.form == call_form::count;
  if (!state.arch.register_based && call.kind.source == dtype::i32 && call.kind.comparison != CMPMODE::EQ)
    fault(call.from, "of int32_t it has only CMPMODE::EQ");
  if (!state.arch.register_based && counted && call.lanes.count % plan.lanes_per_repeat != 0) {
    fault(call.from, "the count must be aligned to {} bytes, which is {} elements", repeat_bytes,
          plan.lanes_per_repeat);
  }
  if (state.arch.compare_ignores_mask && !counted) {
    const lane_mask all = lane_mask::first(plan.lanes_per_repeat);
    plan = {plan.lanes_per_repeat, call.lanes.repeats, all, all};
  }
  const std::int64_t bytes_per_repeat = plan.lanes_per_repeat / 8;
  const std::int64_t bytes = counted ? divide_up(call.lanes.count, 8) : plan.repeats * bytes_per_repeat;
  std::byte* bits = call.result.tensor.data;
  if (call.result.tensor.buffer != in_compare_register)
    check_tensor(state, call.from, "dst", call.result.tensor, bytes);
  value_operands values(state, call, plan, bytes);
  const instruction step = state.select(call.kind);
  if (counted) return state.run(step, bits, values.from_repeat(0), call.lanes.count);

  for (std::int64_t repeat = 0; repeat < plan.repeats; ++repeat) {
    lane_mask found;
    state.run(step, found.words.data(), values.from_repeat(repeat), plan.lanes_per_repeat);
    for (std::size_t word = 0; word < found.words.size(); ++word) found.words[word] &= plan.mask_of(repeat).words[word];
    std::memcpy(bits != nullptr ? bits + repeat * bytes_per_repeat : state.registers.compare_mask, found.words.data(),
                bytes_per_repeat);
  }
}

void run_select(const vector_call& call, bool one_repeat_of_bits) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_lanes(state, call);
  const strided_lanes result(call.result, call.kind.type, plan, call.lanes.form);
  const std::int64_t reach = result.reach(plan);
  check_tensor(state, call.from, "dst", call.result.tensor, reach);
  value_operands values(state, call, plan, reach);

  const local_view& mask = call.sources[2].tensor;
  const std::int64_t count = plan.lane_count();
  const std::int64_t mask_bytes =
      divide_up(one_repeat_of_bits ? std::min<std::int64_t>(plan.lanes_per_repeat, count) : count, 8);
  if (mask.buffer != in_compare_register) check_tensor(state, call.from, "selMask", mask, mask_bytes);
  if (overlap(call.result.tensor.data, reach, mask.data, mask_bytes)) fault(call.from, "dst and selMask overlap");
  const std::byte* bits = mask.data != nullptr ? mask.data : state.registers.compare_mask;

  const instruction step = state.select(call.kind);
  const bool at_once = values.is_counted() && !one_repeat_of_bits;
  for (std::int64_t repeat = 0; repeat < (at_once ? 1 : plan.repeats); ++repeat) {
    lane_sources lanes = values.from_repeat(repeat);
    lanes[2] = {bits + (one_repeat_of_bits ? 0 : repeat * plan.lanes_per_repeat / 8)};
    if (at_once) return state.run(step, call.result.tensor.data, lanes, count);
    alignas(64) std::byte chosen[repeat_bytes] = {};
    state.run(step, chosen, lanes, plan.mask_of(repeat).end());
    result.scatter(plan, repeat, 1, chosen);
  }
}

}  // namespace ulpgate
