#include "impl/vector/addressing.h"

#include <algorithm>
#include <bit>

#include "impl/lanes/block_moves.h"

namespace ulpgate {
namespace {

lane_mask given_mask(const vector_call& call, int lanes) {
  if (call.lanes.form == call_form::continuous_mask) {
    return lane_mask::first(call.lanes.count < 0 ? lanes : std::min<std::int64_t>(call.lanes.count, lanes));
  }
  if (call.lanes.bits == nullptr) fault(call.from, "the mask must not be a null pointer");
  lane_mask mask;
  std::copy_n(call.lanes.bits, divide_up(lanes, 64), mask.words.begin());
  return mask;
}

}  // namespace

lane_mask lane_mask::first(std::int64_t lanes) {
  lane_mask mask;
  for (std::uint64_t& word : mask.words) {
    word = lanes >= 64 ? ~0ULL : lanes <= 0 ? 0 : (1ULL << lanes) - 1;
    lanes -= 64;
  }
  return mask;
}

int lane_mask::end() const {
  for (int word = 3; word >= 0; --word) {
    if (words[word] != 0) return 64 * (word + 1) - std::countl_zero(words[word]);
  }
  return 0;
}

bool lane_plan::is_prefix() const {
  return counted || (last == lane_mask::first(repeats <= 1 ? last.end() : lanes_per_repeat));
}

void set_mask_lanes(const caller& from, std::int64_t lanes) {
  write_mask(core::current(from), lane_mask::first(lanes));
}

void write_mask(core& state, const lane_mask& bits) {
  state.registers.mask.low = bits.words[0];
  state.registers.mask.high = bits.words[1];
}

void leave_mask(core& state, mask_left effect, std::int64_t count, int lanes) {
  switch (effect) {
    case mask_left::untouched: return;
    case mask_left::all_lanes: return write_mask(state, {{~0ULL, ~0ULL}});
    case mask_left::reset: return void(state.registers.mask = {});
    case mask_left::last_repeat:
      if (count > 0) write_mask(state, counted_plan(count, lanes).last);
  }
}

lane_plan counted_plan(std::int64_t count, int lanes) {
  const std::int64_t repeats = divide_up(count, lanes);
  return {lanes, repeats, lane_mask::first(lanes), lane_mask::first(count - (repeats - 1) * lanes), true};
}

lane_plan plan_lanes(core& state, const vector_call& call) {
  const lane_choice& choice = call.lanes;
  const int lanes = lanes_per_repeat(call.kind);
  if (choice.form == call_form::count) {
    if (choice.count < 0) fault(call.from, "the count must not be negative, but is {}", choice.count);
    leave_mask(state, state.arch.count_leaves, choice.count, lanes);
    return counted_plan(choice.count, lanes);
  }

  using enum mask_style;
  const mask_style style = state.arch.no_counter_functions.has(call.kind.function) ? bits_no_counter : state.arch.masks;
  const bool continuous = choice.form == call_form::continuous_mask;
  const bool counting = state.registers.mask.counter_mode && (style == shared_register || style == bits_write);
  const bool from_argument = choice.set_mask || style == argument_only || (style == bits_no_counter && continuous);

  lane_mask mask =
      from_argument ? given_mask(call, lanes) : lane_mask{{state.registers.mask.low, state.registers.mask.high}};
  const bool writes = style == shared_register || (style != argument_only && !continuous && !counting && lanes <= 128);
  if (choice.set_mask && writes) write_mask(state, mask);

  if (counting) {
    // The shared register receives a continuous mask as bits even now, and they are then read as the count.
    const bool count_given = from_argument && continuous && style != shared_register;
    return counted_plan(static_cast<std::uint32_t>(count_given ? choice.count : mask.words[0]), lanes);
  }
  if (choice.repeats < 0 || choice.repeats > choice.most_repeats)
    fault(call.from, "repeatTime must be from 0 to {}, not {}", choice.most_repeats, choice.repeats);
  const lane_mask existing = lane_mask::first(lanes);
  for (std::size_t word = 0; word < mask.words.size(); ++word) mask.words[word] &= existing.words[word];
  if (mask.end() == 0 && state.arch.rejects_zero_mask) fault(call.from, "the mask must not be zero");
  return {lanes, mask.end() == 0 ? 0 : choice.repeats, mask, mask};
}

lane_plan plan_grouped_lanes(core& state, const vector_call& call) {
  if (state.arch.grouped_calls_write_bits && call.lanes.form == call_form::bit_mask && call.lanes.set_mask)
    write_mask(state, given_mask(call, lanes_per_repeat(call.kind)));
  return plan_lanes(state, call);
}

strided_lanes::strided_lanes(const operand& given, dtype type, const lane_plan& plan, call_form form)
    : data_(given.tensor.data),
      lane_bytes_(static_cast<int>(size_of(type))),
      blocks_(plan.lanes_per_repeat * lane_bytes_ / static_cast<int>(block_bytes)),
      block_stride_(given.block_stride),
      repeat_stride_(form == call_form::count ? blocks_ : given.repeat_stride) {}

std::uint32_t strided_lanes::active_bytes(const lane_mask& mask, int index) const {
  if (active_lanes(mask, index) == (1ULL << lanes_per_block()) - 1) return ~0U;
  std::uint32_t bytes = 0;
  for (std::uint64_t rest = active_lanes(mask, index); rest != 0; rest &= rest - 1) {
    bytes |= ((1U << lane_bytes_) - 1) << (std::countr_zero(rest) * lane_bytes_);
  }
  return bytes;
}

std::int64_t strided_lanes::reach(const lane_plan& plan) const {
  const auto reach_of = [&](std::int64_t repeat) {
    const lane_mask& mask = plan.mask_of(repeat);
    std::int64_t furthest = 0;
    for (int index = blocks_ - 1; index >= 0 && (furthest == 0 || block_stride_ == 0); --index) {
      const std::int64_t used = 64 - std::countl_zero(active_lanes(mask, index));
      const std::int64_t start = (repeat * repeat_stride_ + index * block_stride_) * block_bytes;
      if (used != 0) furthest = std::max(furthest, start + used * lane_bytes_);
    }
    return furthest;
  };
  if (plan.repeats == 0) return 0;
  const bool shorter_last = plan.counted && plan.repeats > 1;
  return std::max(reach_of(plan.repeats - 1), shorter_last ? reach_of(plan.repeats - 2) : 0);
}

// Calls move(first block of a column, its offset among the adjacent lanes, repeats, active bytes). Buffers are made of
// whole blocks, so all of a block with an active lane may be touched.
template <class Move>
void strided_lanes::for_each_column(const lane_plan& plan, std::int64_t first, std::int64_t count, Move move) const {
  const std::int64_t end = first + count;
  const std::int64_t end_of_most = plan.counted ? std::min(end, plan.repeats - 1) : end;
  for (const auto& [from, to] : {std::pair{first, end_of_most}, std::pair{end_of_most, end}}) {
    for (int index = 0; from < to && index < blocks_; ++index) {
      move(block(from, index), ((from - first) * blocks_ + index) * block_bytes, to - from,
           active_bytes(plan.mask_of(from), index));
    }
  }
}

void strided_lanes::gather(const lane_plan& plan, std::int64_t first, std::int64_t count, std::byte* lanes) const {
  for_each_column(
      plan, first, count, [&](std::byte* place, std::int64_t offset, std::int64_t repeats, std::uint32_t active) {
        move_blocks(
            {lanes + offset, blocks_ * block_bytes, place, repeat_stride_ * block_bytes, repeats, active, false});
      });
}

void strided_lanes::scatter(const lane_plan& plan, std::int64_t first, std::int64_t count,
                            const std::byte* lanes) const {
  // Where repeats may overlap, the last must win.
  const std::int64_t together = repeat_stride_ > (blocks_ - 1) * block_stride_ ? count : 1;
  for (std::int64_t done = 0; done < count; done += together) {
    const std::byte* source = lanes + done * blocks_ * block_bytes;
    for_each_column(plan, first + done, together,
                    [&](std::byte* place, std::int64_t offset, std::int64_t repeats, std::uint32_t active) {
                      if (active != 0)
                        move_blocks({place, repeat_stride_ * block_bytes, source + offset, blocks_ * block_bytes,
                                     repeats, active, true});
                    });
  }
}

}  // namespace ulpgate
