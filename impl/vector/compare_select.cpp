// Compare and Select. Their masks hold one bit per lane, in a tensor or in the compare mask register.
#include <algorithm>
#include <cstring>
#include <optional>

#include "impl/vector/addressing.h"

namespace ulpgate {
namespace {

// The two operands that hold values. A counted call reads them in place, and any other a repeat at a time.
class value_operands {
 public:
  value_operands(const vector_call& call, const lane_plan& plan) : call_(call) {
    for (int index = 0; index < 2; ++index) {
      if (call.sources[index].scalar == nullptr)
        walks_[index].emplace(call.sources[index], call.kind.source, plan, call.lanes.form);
    }
  }

  access read(int index) const {
    const char* role = index == 0 ? "src0" : "src1";
    if (!walks_[index]) return reads(role, nullptr, 0);
    const access operand = reads(role, &call_.sources[index].tensor, *walks_[index]);
    return is_counted() ? operand.disjoint(&call_.result.tensor) : operand;
  }

  bool is_counted() const { return call_.lanes.form == call_form::count; }

  lane_sources from_repeat(std::int64_t repeat) {
    lane_sources lanes{};
    for (int index = 0; index < 2; ++index) {
      lanes[index] = {call_.sources[index].scalar, true};
      if (!walks_[index]) continue;
      if (!is_counted()) walks_[index]->gather(repeat, 1, staged_[index]);
      lanes[index] = {is_counted() ? walks_[index]->block(repeat, 0) : staged_[index]};
    }
    return lanes;
  }

 private:
  const vector_call& call_;
  std::optional<strided_lanes> walks_[2];
  alignas(64) std::byte staged_[2][repeat_bytes]{};
};

lane_plan plan_comparison(core& state, const vector_call& call) {
  const int lanes = lanes_per_repeat(call.kind);
  const bool counted = call.lanes.form == call_form::count;
  const bool into_tensor = call.result.tensor.buffer != in_compare_register;
  const lane_plan whole_repeats{lanes, call.lanes.repeats, lane_mask::first(lanes), lane_mask::first(lanes)};
  if (counted && call.lanes.count < 0) fault(call.from, "the count must not be negative, but is {}", call.lanes.count);
  if (counted && state.arch.compares_whole_repeats && call.lanes.count % lanes != 0)
    fault(call.from, "the count must be aligned to {} bytes, which is {} elements", repeat_bytes, lanes);
  // The instruction that writes a tensor neither reads nor changes the register.
  if (into_tensor && shares_mask_register(state))
    return counted ? counted_plan(call.lanes.count, lanes) : whole_repeats;

  vector_call seen = call;
  const bool has_scalar = call.sources[1].scalar != nullptr;
  if (into_tensor && !has_scalar && state.arch.masks == mask_style::bits_write)
    seen.lanes.set_mask |= call.lanes.form == call_form::continuous_mask || state.registers.mask.counter_mode;
  const lane_plan plan = plan_lanes_as(state, seen, has_scalar ? api::Compares : api::Compare);
  return state.arch.compare_ignores_mask && !has_scalar && !counted ? whole_repeats : plan;
}

constexpr std::int64_t compare_register_bytes = 16;

const local_view* unless_register(const local_view& bits) {
  return bits.buffer == in_compare_register ? nullptr : &bits;
}

// The instruction finds its scalar, or the address of its bits, in the compare register. The library gets them there
// through a fixed place of the unified buffer, whatever the kernel keeps in it.
void stage_select(core& state, const vector_call& call, SELMODE mode) {
  const auto address = static_cast<std::uint32_t>(state.memory.offset_of(call.sources[2].tensor));
  const bool has_scalar = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
  const void* value = has_scalar ? call.sources[1].scalar : &address;
  const auto size = static_cast<std::uint32_t>(has_scalar ? size_of(call.kind.type) : sizeof address);
  const local_view staged = state.memory.held_part(state.arch.staging_offset, 32 * size);
  issue(state, call.from, pipe_id::vector,
        {writes("the staging place", staged.bytes != 0 ? &staged : nullptr, staged.bytes)},
        [&] { fill_with(staged.data, staged.bytes, value, size); });
  order_pipes(state, call.from, pipe_id::vector, pipe_id::vector);
  fill_with(state.registers.compare_mask, compare_register_bytes, value, size);
  if (state.trace != nullptr && state.memory.is_reserved(state.arch.staging_offset))
    state.trace->add_staging(located(call.from.site));
}

}  // namespace

void run_compare(const vector_call& call) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_comparison(state, call);
  const bool counted = call.lanes.form == call_form::count;
  if (!state.arch.orders_int32 && call.kind.source == dtype::i32 && call.kind.comparison != CMPMODE::EQ)
    fault(call.from, "of int32_t it has only CMPMODE::EQ");
  const std::int64_t bytes_per_repeat = plan.lanes_per_repeat / 8;
  const std::int64_t bytes = counted ? divide_up(call.lanes.count, 8) : plan.repeats * bytes_per_repeat;
  std::byte* bits = call.result.tensor.data;
  value_operands values(call, plan);
  const instruction step = state.select(call.kind);
  issue(state, call.from, pipe_id::vector,
        {writes("dst", unless_register(call.result.tensor), bytes), values.read(0), values.read(1)}, [&] {
          if (counted) return state.run(step, bits, values.from_repeat(0), call.lanes.count);
          for (std::int64_t repeat = 0; repeat < plan.repeats; ++repeat) {
            lane_mask found;
            state.run(step, found.words.data(), values.from_repeat(repeat), plan.lanes_per_repeat);
            for (std::size_t word = 0; word < found.words.size(); ++word)
              found.words[word] &= plan.mask_of(repeat).words[word];
            std::memcpy(bits != nullptr ? bits + repeat * bytes_per_repeat : state.registers.compare_mask,
                        found.words.data(), bytes_per_repeat);
          }
        });
}

void store_compare_register(const caller& from, const local_view& result) {
  core& state = core::current(from);
  issue(state, from, pipe_id::vector, {writes("dst", &result, compare_register_bytes).aligned_to(1)},
        [&] { std::memcpy(result.data, state.registers.compare_mask, compare_register_bytes); });
}

void load_compare_register(const caller& from, const local_view& source) {
  core& state = core::current(from);
  issue(state, from, pipe_id::vector, {reads("src", &source, compare_register_bytes).aligned_to(1)},
        [&] { std::memcpy(state.registers.compare_mask, source.data, compare_register_bytes); });
}

void run_select(const vector_call& call, SELMODE mode) {
  core& state = core::current(call.from);
  const bool one_repeat_of_bits = mode == SELMODE::VSEL_CMPMASK_SPR;
  if ((mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) != (call.sources[1].scalar != nullptr))
    fault(call.from, "selMode must be VSEL_TENSOR_SCALAR_MODE exactly when src1 is a scalar");
  if (!one_repeat_of_bits && !state.arch.has_select_modes) fault(call.from, "selMode must be VSEL_CMPMASK_SPR");
  // The forms that take no mask have only the register, as any call without isSetMask has.
  const lane_plan plan = plan_grouped_lanes(state, call, call.lanes.set_mask ? api::Select : api::Add);
  if (call.lanes.form == call_form::count && state.arch.count_leaves == mask_left::last_repeat &&
      plan.last != plan.most)
    leave_mask(state, mask_left::all_lanes);
  const strided_lanes result(call.result, call.kind.type, plan, call.lanes.form);
  value_operands values(call, plan);
  const local_view& mask = call.sources[2].tensor;
  const std::int64_t count = plan.lane_count();
  const std::int64_t mask_bytes =
      divide_up(one_repeat_of_bits ? std::min<std::int64_t>(plan.lanes_per_repeat, count) : count, 8);
  // Only the forms that take no mask leave the registers to the kernel.
  const bool loads_register = call.lanes.set_mask && shares_mask_register(state);
  if (loads_register && !one_repeat_of_bits) stage_select(state, call, mode);
  const std::byte* bits = mask.data != nullptr ? mask.data : state.registers.compare_mask;

  const instruction step = state.select(call.kind);
  const bool at_once = values.is_counted() && !one_repeat_of_bits;
  issue(state, call.from, pipe_id::vector,
        {writes("dst", &call.result.tensor, result), values.read(0), values.read(1),
         reads("selMask", unless_register(mask), mask_bytes).disjoint()},
        [&] {
          if (loads_register && one_repeat_of_bits)
            std::memcpy(state.registers.compare_mask, bits,
                        std::min<std::size_t>(compare_register_bytes, mask.capacity));
          for (std::int64_t repeat = 0; repeat < (at_once ? 1 : plan.repeats); ++repeat) {
            lane_sources lanes = values.from_repeat(repeat);
            lanes[2] = {bits + (one_repeat_of_bits ? 0 : repeat * plan.lanes_per_repeat / 8)};
            if (at_once) return state.run(step, call.result.tensor.data, lanes, count);
            alignas(64) std::byte chosen[repeat_bytes] = {};
            state.run(step, chosen, lanes, plan.mask_of(repeat).end());
            result.scatter(repeat, 1, chosen);
          }
        });
}

}  // namespace ulpgate
