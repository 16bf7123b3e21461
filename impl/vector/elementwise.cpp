// Element-wise calls at both levels: checks, then the lanes.
#include <algorithm>
#include <optional>
#include <utility>

#include "impl/arch/casts.h"
#include "impl/numeric/float16.h"
#include "impl/vector/addressing.h"

namespace ulpgate {
namespace {

// Which source of a multiply-add is the result itself: the addend, or else the second factor.
int position_of_result(const vector_call& call) {
  return api_set{api::MulAddDst, api::Axpy}.has(call.kind.function) ? 2 : 1;
}

const char* role_of(const vector_call& call, int source) {
  if (call.source_count == 3 && source == position_of_result(call)) return "dst";
  if (call.source_count == 1 || call.sources[1].scalar != nullptr) return "src";
  return source == 0 ? "src0" : "src1";
}

// The documented exception: an accumulating binary call, whose second source or result stays on one repeat.
bool may_read_earlier_results(const vector_call& call, int source) {
  constexpr api_set accumulating{api::Add, api::Sub, api::Mul, api::Max, api::Min, api::AddRelu, api::SubRelu};
  if (call.source_count == 3) return source == position_of_result(call);
  return source == 1 && accumulating.has(call.kind.function) && call.lanes.form != call_form::count &&
         type_set{dtype::f16, dtype::f32, dtype::i32}.has(call.kind.type) &&
         (call.result.repeat_stride == 0 || call.sources[1].repeat_stride == 0);
}

overlap_rule overlap_rule_of(const vector_call& call, int source) {
  if (call.kind.function == api::Cast) return overlap_rule::casting;
  return may_read_earlier_results(call, source) ? overlap_rule::accumulating : overlap_rule::by_repeats;
}

using source_lanes = std::array<std::optional<strided_lanes>, 3>;

// Each repeat loads, computes and stores before the next. Without overlap, several can do so together.
void run_repeats(const core& state, const instruction& step, const vector_call& call, const lane_plan& plan,
                 const strided_lanes& result, const source_lanes& sources, bool independent) {
  constexpr std::int64_t most_together = 32;
  alignas(64) std::byte staged[4][most_together * repeat_bytes];
  const std::int64_t together = independent ? most_together : 1;
  for (std::int64_t first = 0; first < plan.repeats; first += together) {
    const std::int64_t count = std::min(together, plan.repeats - first);
    lane_sources lanes{};
    for (std::size_t index = 0; index < lanes.size(); ++index) {
      const void* scalar = call.sources[index].scalar;
      lanes[index] = sources[index] ? lane_source{staged[index]} : lane_source{scalar, scalar != nullptr};
      if (sources[index]) sources[index]->gather(first, count, staged[index]);
    }
    state.run(step, staged[3], lanes, count * plan.lanes_per_repeat);
    result.scatter(first, count, staged[3]);
  }
}

lane_source lanes_of(const operand& given) {
  return {given.scalar != nullptr ? given.scalar : given.tensor.data, given.scalar != nullptr};
}

// The result and the sources that are tensors.
class operand_list {
 public:
  operand_list() {}  // It leaves the entries unset, to keep short calls quick.

  void add(const access& operand) { std::construct_at(&entries_[size_++], operand); }
  std::span<const access> all() const { return {entries_, size_}; }

 private:
  union {
    access entries_[4];
  };
  std::size_t size_ = 0;
};

void run_planned(core& state, const instruction& step, const vector_call& call) {
  const lane_plan plan = plan_lanes(state, call);
  const strided_lanes result(call.result, call.kind.type, plan, call.lanes.form);
  if (call.result.block_stride == 0 && plan.mask_of(0).end() > result.lanes_per_block())
    fault(call.from, "a block stride of 0 is undefined for dst");
  operand_list operands;
  operands.add(writes("dst", &call.result.tensor, result));

  source_lanes sources;
  lane_sources lanes{};
  bool contiguous = plan.is_prefix() && result.is_contiguous();
  bool independent = true;
  for (int index = 0; index < call.source_count; ++index) {
    const operand& given = call.sources[index];
    lanes[index] = lanes_of(given);
    if (given.scalar != nullptr) continue;
    const strided_lanes& source = sources[index].emplace(given, source_type(step, index), plan, call.lanes.form);
    access read = reads(role_of(call, index), &given.tensor, source);
    const bool in_place = given.tensor.data == call.result.tensor.data && source.blocks() == result.blocks() &&
                          given.block_stride == 1 && call.result.block_stride == 1 &&
                          given.repeat_stride == call.result.repeat_stride && given.repeat_stride >= result.blocks();
    if (!in_place && read.extent().overlaps(operands.all()[0].extent())) {
      read.overlap = overlap_rule_of(call, index);
      independent = false;
    }
    operands.add(read);
    contiguous = contiguous && source.is_contiguous();
  }
  issue(state, {call.from, pipe_id::vector, operands.all()}, [&] {
    if (contiguous && independent) return state.run(step, call.result.tensor.data, lanes, plan.lane_count());
    run_repeats(state, step, call, plan, result, sources, independent);
  });
}

// The common case, without building a plan. False if the operands overlap other than in place.
bool run_counted(core& state, const instruction& step, const vector_call& call) {
  const std::int64_t count = call.lanes.count;
  std::byte* result = call.result.tensor.data;
  const byte_range written{result, result + count * size_of(call.kind.type)};
  operand_list operands;
  operands.add(writes("dst", &call.result.tensor, written.size()));
  lane_sources lanes{};
  for (int index = 0; index < call.source_count; ++index) {
    const operand& given = call.sources[index];
    lanes[index] = lanes_of(given);
    if (given.scalar != nullptr) continue;
    const byte_range read{given.tensor.data, given.tensor.data + count * size_of(source_type(step, index))};
    if (read.overlaps(written) && (read.first != written.first || read.end != written.end)) return false;
    operands.add(reads(role_of(call, index), &given.tensor, read.size()));
  }
  leave_mask(state, state.arch.count_leaves, count, lanes_per_repeat(call.kind));
  issue(state, {call.from, pipe_id::vector, operands.all()}, [&] { state.run(step, result, lanes, count); });
  return true;
}

void check_cast_mode(const core& state, const vector_call& call) {
  if (cast_modes(state.arch, call.kind.source, call.kind.type).has(call.kind.mode)) return;
  constexpr const char* names[] = {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD", "HYBRID"};
  fault(call.from, "the round mode CAST_{} does not exist from {} to {}", names[static_cast<int>(call.kind.mode) % 8],
        name_of(call.kind.source), name_of(call.kind.type));
}

// Records a biased narrowing Cast, and takes the bias away if the launch asks for that.
rounding mode_of_cast(const core& state, const call_site& site, const instruction& cast) {
  using enum rounding;
  if (!enum_set<rounding>{down, up, toward_zero, nearest_away}.has(cast.mode) || !narrows(cast)) return cast.mode;
  if (state.trace == nullptr) return cast.mode;
  state.trace->add(narrowing_cast{located(site), cast.mode});
  return state.options.nearest_cast_at == located(site) ? nearest_even : cast.mode;
}

void check_shift(const core& state, const vector_call& call) {
  if (call.sources[1].scalar == nullptr) return;
  visit_integer(call.kind.type, [&](auto tag) {
    using T = typename decltype(tag)::type;
    const T distance = *static_cast<const T*>(call.sources[1].scalar);
    if (std::cmp_less(distance, 0)) fault(call.from, "the distance must not be negative");
    if (state.arch.limits_shift_distance && std::cmp_greater(distance, 8 * sizeof(T)))
      fault(call.from, "the distance must be from 0 to {}, not {}", 8 * sizeof(T), distance);
  });
}

// The call as the instruction sees it, where that is not as it was written.
std::optional<vector_call> rewritten(const core& state, const vector_call& call, opcode code) {
  std::optional<vector_call> seen;
  if (code == opcode::dequantize && call.source_count == 1) {
    if (state.registers.dequantize_scale == poison) fault(call.from, "from int32_t to half it needs SetDeqScale first");
    seen = call;
    seen->source_count = 2;
    seen->sources[1] = {.scalar = &state.registers.dequantize_scale};
  }
  // The library passes a count of wider elements on unchanged, so that half of them are computed.
  if ((code == opcode::bit_and || code == opcode::bit_or) && state.arch.logic_has_16_bits &&
      size_of(call.kind.type) == 4) {
    seen = call;
    seen->kind.type = seen->kind.source = dtype::i16;
  }
  return seen;
}

}  // namespace

void run_elementwise(const vector_call& call) {
  core& state = core::current(call.from);
  instruction step = state.select(call.kind);
  if (call.kind.function == api::Cast) check_cast_mode(state, call);
  if (step.code == opcode::cast) step.mode = mode_of_cast(state, call.from.site, step);
  if (step.code == opcode::shift_left || step.code == opcode::shift_right) check_shift(state, call);
  if (const std::optional<vector_call> seen = rewritten(state, call, step.code)) return run_elementwise(*seen);
  if (call.lanes.form == call_form::count && call.lanes.count >= 0 && run_counted(state, step, call)) return;
  run_planned(state, step, call);
}

}  // namespace ulpgate
