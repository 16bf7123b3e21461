// CreateVecIndex and ArithProgression. The library computes a few first terms and adds a step to them again and
// again, so the rounding errors of a float progression pile up.
#include <cstring>

#include "impl/numeric/float16.h"
#include "impl/ops/support.h"

namespace ulpgate {
namespace {

// first + difference * index, as the scalar unit computes it: halves in float, and integers modulo 2^n.
template <class T>
T term(T first, T difference, std::int64_t index) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<std::uint64_t>(+first) + static_cast<std::uint64_t>(+difference) * index);
  } else {
    return static_cast<float>(first) + static_cast<float>(difference) * static_cast<float>(index);
  }
}

// Scalar stores write the first block, or with a bit mask the first repeat. Then come the other blocks of that repeat,
// and then the other repeats.
void leave_mask_of_last_step(core& state, const vector_call& call, const lane_plan& plan, const mask_register& before) {
  const bool is_counted = call.lanes.form == call_form::count;
  if (!is_counted && plan.repeats > 1) return;  // The given mask.
  state.registers.mask = before;
  const int per_block = plan.lanes_per_repeat / blocks_per_repeat;
  const std::int64_t count = plan.lane_count();
  const bool is_stored = is_counted ? count <= per_block : count == per_block || call.lanes.form == call_form::bit_mask;
  if (is_stored) return;
  if (call.kind.function == api::ArithProgression && plan.repeats > 1 && plan.last == plan.most)
    return leave_mask(state, mask_left::all_lanes);
  leave_mask(state, mask_left::last_repeat, count, plan.repeats > 1 ? plan.lanes_per_repeat : per_block);
}

template <class T>
void progress(core& state, const vector_call& call) {
  constexpr int per_block = block_bytes / sizeof(T);
  constexpr int per_repeat = repeat_bytes / sizeof(T);
  const mask_register before = state.registers.mask;
  lane_plan plan = plan_lanes(state, call);
  const T first = *static_cast<const T*>(call.sources[0].scalar);
  const T difference = *static_cast<const T*>(call.sources[1].scalar);
  if (static_cast<float>(difference) < 0) fault(call.from, "diffValue must not be negative");
  // ArithProgression has one source for all libraries that work in memory, and it sets the register itself.
  const bool sets_masks =
      call.kind.function == api::ArithProgression ? works_in_memory(state) : shares_mask_register(state);
  if (sets_masks) {
    // Past its first block, ArithProgression writes whole blocks.
    if (call.kind.function == api::ArithProgression && call.lanes.count > per_block)
      plan = counted_plan(divide_up(call.lanes.count, per_block) * per_block, per_repeat);
    leave_mask_of_last_step(state, call, plan, before);
  }
  const strided_lanes result(call.result, call.kind.type, plan, call.lanes.form);
  const instruction add = state.select({api::Add, call.kind.type, call.kind.type});
  const auto advance = [&](T* to, const T* from, int lanes) {
    const T step = term(T{0}, difference, lanes);
    state.run(add, to, {{{from}, {&step, true}}}, lanes);
  };

  T terms[per_repeat];
  if (!works_in_memory(state)) {  // The product is rounded to T.
    for (int lane = 0; lane < per_repeat; ++lane) terms[lane] = term(first, term(T{0}, difference, lane), 1);
  } else {
    const int computed = call.lanes.form == call_form::bit_mask ? per_repeat : per_block;
    for (int lane = 0; lane < computed; ++lane) terms[lane] = term(first, difference, lane);
    for (int lane = computed; lane < per_repeat; lane += per_block)
      advance(terms + lane, terms + lane - per_block, per_block);
  }
  local_view tensor = call.result.tensor;
  if (sets_masks && call.kind.function == api::ArithProgression && call.lanes.count * sizeof(T) <= tensor.bytes)
    tensor.bytes = tensor.capacity;
  // The scalar unit writes the first block, and the vector pipe waits for it.
  if (shares_mask_register(state) && call.kind.function == api::CreateVecIndex) {
    issue(state, call.from, pipe_id::scalar,
          {writes("dst", &tensor, std::min<std::int64_t>(result.extent(), block_bytes))}, [] {});
    order_pipes(state, call.from, pipe_id::scalar, pipe_id::vector);
  }
  issue_sequence(state, call.from, {writes("dst", &tensor, result)}, [&] {
    for (std::int64_t repeat = 0; repeat < plan.repeats; ++repeat) {
      result.scatter(repeat, 1, reinterpret_cast<const std::byte*>(terms));
      advance(terms, terms, per_repeat);
    }
  });
}

}  // namespace

void run_progression(const vector_call& call) {
  core& state = core::current(call.from);
  if (call.kind.type == dtype::f32) return progress<float>(state, call);
  if (call.kind.type == dtype::f16) return progress<half>(state, call);
  visit_integer(call.kind.type, [&](auto tag) { progress<typename decltype(tag)::type>(state, call); });
}

}  // namespace ulpgate
