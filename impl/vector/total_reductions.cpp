// ReduceSum, ReduceMax and ReduceMin of a whole tensor, in each architecture's order.
#include <algorithm>
#include <cstring>

#include "impl/vector/reductions.h"

namespace ulpgate {
namespace {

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

// A library that works in memory takes a count as its full repeats, and then the tail that is left.
struct passes {
  std::int64_t repeats;
  bool has_tail;
};

passes passes_of(const vector_call& call, const lane_plan& plan) {
  const bool has_tail = call.lanes.form == call_form::count && plan.repeats > 1 && plan.last != plan.most;
  return {plan.repeats - (has_tail ? 1 : 0), has_tail};
}

// In elements. Each round leaves a value and an index for each of its repeats, and the indices need every round's.
std::int64_t work_of_extremes(std::int64_t repeats, int lanes, bool with_index) {
  if (!with_index || repeats <= 1) return 2 * repeats;
  const auto in_blocks = [unit = lanes / blocks_per_repeat](std::int64_t count) {
    return divide_up(count, unit) * unit;
  };
  std::int64_t start = 0;
  for (; repeats > 1; repeats = divide_up(2 * repeats, lanes)) start = in_blocks(start + 2 * repeats);
  return start + 2;
}

lane_mask even_lanes(std::int64_t count) {
  lane_mask mask = lane_mask::first(2 * count);
  for (std::uint64_t& word : mask.words) word &= 0x5555'5555'5555'5555;
  return mask;
}

// The mask of the last round.
void leave_mask_of_rounds(core& state, const vector_call& call, const lane_plan& plan, bool with_index) {
  const auto [repeats, has_tail] = passes_of(call, plan);
  const int lanes = plan.lanes_per_repeat;
  if (repeats == 1 && call.lanes.form == call_form::count) write_mask(state, plan.last);
  if (repeats > 1 && call.kind.function != api::ReduceSum) {
    const std::int64_t second = divide_up(2 * repeats, lanes);
    const std::int64_t without_index = 2 * second <= lanes ? second : divide_up(2 * second, lanes);
    write_mask(state, even_lanes(!with_index ? without_index : second == 1 ? repeats : second));
  } else if (repeats > 1) {
    write_mask(state, lane_mask::first(repeats > lanes ? divide_up(repeats, lanes) : repeats));
    if (state.arch.sum_counts_partials && repeats <= lanes) write_mask(state, {{static_cast<std::uint64_t>(repeats)}});
    if (state.arch.sum_counts_partials) state.registers.mask.counter_mode = false;
  }
  if (has_tail) write_mask(state, lane_mask::first(2));
}

class total_reduction {
 public:
  total_reduction(core& state, const vector_call& call, const lane_plan& plan)
      : state_(state), call_(call), plan_(plan), size_(static_cast<std::int64_t>(size_of(call.kind.type))) {}

  // Leaves the result at the start of the lanes, and each repeat's in `partials`, if that has room.
  void reduce(std::byte* lanes, bool in_sequence, const local_view& partials) const {
    const sum_order order = call_.kind.function == api::ReduceSum ? state_.arch.sums : sum_order::trees;
    const instruction join = state_.select(call_.kind);
    std::int64_t count = plan_.repeats;
    if (order == sum_order::few_repeats_lane_wise && plan_.counted && count >= 2 && count <= 4) {
      add_repeats_lane_wise(state_, addition(), plan_, lanes);
      count = 1;
    }
    reduce_trees(state_, join, lanes, count, plan_.lanes_per_repeat);
    std::copy_n(lanes, std::min<std::int64_t>(partials.bytes, count * size_), partials.data);
    if (in_sequence) {
      add_in_sequence(lanes, count);
    } else if (order == sum_order::tail_last && passes_of(call_, plan_).has_tail) {
      std::byte tail[sizeof(std::uint64_t)];
      std::memcpy(tail, lanes + (count - 1) * size_, size_);
      join_partials(join, lanes, count - 1);
      std::memcpy(lanes + size_, tail, size_);
      join_partials(join, lanes, 2);
    } else {
      join_partials(join, lanes, count);
    }
  }

  // A library that works in registers starts from the last finite value, which an infinity does not beat.
  void join_starting_value(std::byte* lanes) const {
    const std::uint64_t start = neutral_bits(call_.kind) - (is_integer(call_.kind.type) ? 0 : 1);
    std::memcpy(lanes + size_, &start, size_);
    if (plan_.repeats == 0) std::memcpy(lanes, &start, size_);
    state_.run(state_.select(call_.kind), lanes, {{{lanes}}}, 1);
  }

 private:
  instruction addition() const { return state_.select({api::Add, call_.kind.type, call_.kind.type}); }

  void join_partials(const instruction& join, std::byte* lanes, std::int64_t count) const {
    while (count > 1) {
      const std::int64_t trees = divide_up(count, plan_.lanes_per_repeat);
      fill_neutral(call_.kind, lanes + count * size_, trees * plan_.lanes_per_repeat - count);
      reduce_trees(state_, join, lanes, trees, plan_.lanes_per_repeat);
      count = trees;
    }
  }

  void add_in_sequence(std::byte* lanes, std::int64_t count) const {
    if (state_.trace != nullptr) state_.trace->has_unpublished_sum = true;
    const instruction accumulate = addition();
    // A float sum never saturates, so only the last addition, which decides a NaN's bits, needs the lanes.
    std::int64_t next = 1;
    auto* floats = reinterpret_cast<float*>(lanes);
    for (; call_.kind.type == dtype::f32 && next + 1 < count; ++next) floats[0] += floats[next];
    for (; next < count; ++next) state_.run(accumulate, lanes, {{{lanes}, {lanes + next * size_}}}, 1);
  }

  core& state_;
  const vector_call& call_;
  const lane_plan& plan_;
  std::int64_t size_;
};

std::int64_t work_elements(const core& state, const vector_call& call, const lane_plan& plan, bool with_index) {
  const bool sums = call.kind.function == api::ReduceSum;
  if (state.arch.total_reductions == workplace::memory) {
    const std::int64_t repeats = passes_of(call, plan).repeats;
    return sums ? repeats : work_of_extremes(repeats, plan.lanes_per_repeat, with_index);
  }
  const bool lane_wise = state.arch.sums == sum_order::few_repeats_lane_wise && plan.counted;
  const bool fits_registers = plan.repeats <= (lane_wise ? 4 : 1) || size_of(call.kind.type) == 8;
  return sums && !fits_registers ? plan.repeats : 0;
}

// An offset into src, in elements.
std::uint64_t index_of(const core& state, const vector_call& call, const lane_plan& plan, const std::byte* extreme,
                       const std::vector<std::byte>& lanes) {
  const bool in_registers = state.arch.total_reductions == workplace::registers;
  const auto [repeat, lane] = find_extreme({extreme, call.kind.type, 0, plan.repeats, in_registers}, plan, lanes);
  const std::int64_t stride = in_registers && plan.counted ? blocks_per_repeat : call.sources[0].repeat_stride;
  return repeat * stride * plan.lanes_per_repeat / blocks_per_repeat + lane;
}

}  // namespace

void run_total_reduction(const vector_call& call, bool with_index) {
  core& state = core::current(call.from);
  const bool sums = call.kind.function == api::ReduceSum;
  const bool by_count = call.lanes.form == call_form::count || !call.lanes.set_mask;
  const bool in_sequence = sums && by_count && state.arch.sums == sum_order::repeats_in_sequence;
  const bool in_memory = state.arch.total_reductions == workplace::memory;
  if (in_memory && call.lanes.set_mask && call.lanes.form != call_form::bit_mask && call.lanes.count == 0) return;

  const bool runs_rounds = shares_mask_register(state) && !in_sequence;
  const mask_register before = state.registers.mask;
  const lane_plan plan = plan_lanes(state, call);
  if (runs_rounds && by_count) state.registers.mask = before;
  if (runs_rounds) leave_mask_of_rounds(state, call, plan, with_index);

  const strided_lanes source = reduced_lanes(call, plan);
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  const std::int64_t work_bytes = in_sequence ? 0 : size * work_elements(state, call, plan, with_index);
  const bool has_starting_value = !sums && !in_memory;
  issue(state, call.from, pipe_id::vector,
        {reads("src", &call.sources[0].tensor, source),
         writes("dst", &call.result.tensor, with_index ? 2 * size : size).aligned_to(size),
         writes("sharedTmpBuffer", &call.sources[1].tensor, work_bytes).aligned_to(size)},
        [&] {
          if (plan.repeats == 0 && !has_starting_value) return;
          std::vector<std::byte> lanes = gather_repeats(call, source);
          const std::vector<std::byte> unreduced = with_index ? lanes : std::vector<std::byte>();
          const local_view work{call.sources[1].tensor.data, static_cast<std::uint32_t>(work_bytes)};
          lanes.resize(std::max<std::size_t>(lanes.size(), repeat_bytes));
          const total_reduction reduction(state, call, plan);
          reduction.reduce(lanes.data(), in_sequence, sums ? work : local_view{});
          if (has_starting_value) reduction.join_starting_value(lanes.data());
          // The rounds' values and indices are not modelled, only which bytes they take.
          if (!sums && (plan.repeats > 1 || !with_index)) fill_with(work.data, work.bytes, &poison, sizeof poison);
          if (!sums && !with_index && work.bytes != 0) std::memcpy(work.data, lanes.data(), size);

          std::memcpy(call.result.tensor.data, lanes.data(), size);
          if (sums && by_count && !is_integer(call.kind.type))
            std::memcpy(&(last_sum(call.from, call.kind.type) = 0), lanes.data(), size);
          // The register holds the last round's index, which is no offset into src.
          if (!sums && in_memory) std::memcpy(&(state.registers.extreme = {.value = 0}).value, lanes.data(), size);
          if (!with_index) return;
          const std::uint64_t index = index_of(state, call, plan, lanes.data(), unreduced);
          std::memcpy(call.result.tensor.data + size, &index, size);
        });
  // The scalar unit waits for the result. In memory many paths of the library end so, and all are taken to.
  if (in_memory || (sums && by_count && !is_integer(call.kind.type)))
    order_pipes(state, call.from, pipe_id::vector, pipe_id::scalar);
}

}  // namespace ulpgate
