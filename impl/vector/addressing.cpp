#include "impl/vector/addressing.h"

#include <algorithm>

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

lane_plan plan_lanes_as(core& state, const vector_call& call, api rules_of) {
  const lane_choice& choice = call.lanes;
  const int lanes = lanes_per_repeat(call.kind);
  if (choice.form == call_form::count) {
    if (choice.count < 0) fault(call.from, "the count must not be negative, but is {}", choice.count);
    leave_mask(state, state.arch.count_leaves, choice.count, lanes);
    return counted_plan(choice.count, lanes);
  }

  using enum mask_style;
  const mask_style style = state.arch.masks_of(rules_of);
  const bool continuous = choice.form == call_form::continuous_mask;
  const bool counting = state.registers.mask.counter_mode && has_counter_mode(style);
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

lane_plan plan_grouped_lanes(core& state, const vector_call& call, api rules_of) {
  if (state.arch.grouped_calls_write_bits && call.lanes.form == call_form::bit_mask && call.lanes.set_mask)
    write_mask(state, given_mask(call, lanes_per_repeat(call.kind)));
  return plan_lanes_as(state, call, rules_of);
}

}  // namespace ulpgate
