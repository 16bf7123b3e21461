// Compare and Select with a count. Their masks are tensors with one bit per lane.
#include <algorithm>

#include "impl/core/addressing.h"

namespace ulpgate {
namespace {

// Checks the two value operands, which may be the result itself or miss it.
lane_sources checked_values(const core& state, const vector_call& call, std::int64_t result_bytes) {
  check_tensor(state, call.from, "dst", call.result.tensor, result_bytes);
  const auto bytes = static_cast<std::int64_t>(call.lanes.count * size_of(call.kind.source));
  lane_sources lanes{};
  for (int index = 0; index < 2; ++index) {
    const operand& given = call.sources[index];
    lanes[index] = {given.scalar != nullptr ? given.scalar : given.tensor.data, given.scalar != nullptr};
    if (given.scalar != nullptr) continue;
    const char* role = index == 0 ? "src0" : "src1";
    check_tensor(state, call.from, role, given.tensor, bytes);
    if (given.tensor.data != call.result.tensor.data &&
        overlap(call.result.tensor.data, result_bytes, given.tensor.data, bytes)) {
      fault(call.from, "dst and {} overlap in part; they must coincide or be disjoint", role);
    }
  }
  return lanes;
}

}  // namespace

void run_compare(const vector_call& call) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_lanes(state, call);
  if (!state.arch.register_based && call.lanes.count % plan.lanes_per_repeat != 0) {
    fault(call.from, "the count must be aligned to {} bytes, which is {} elements", repeat_bytes,
          plan.lanes_per_repeat);
  }
  const lane_sources lanes = checked_values(state, call, divide_up(call.lanes.count, 8));
  run_lanes(state.select(call.kind), call.result.tensor.data, lanes, call.lanes.count);
}

void run_select(const vector_call& call, bool one_repeat_of_bits) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_lanes(state, call);
  const std::int64_t count = call.lanes.count;
  const auto lane_bytes = static_cast<std::int64_t>(size_of(call.kind.type));
  const std::int64_t piece = one_repeat_of_bits ? std::min<std::int64_t>(plan.lanes_per_repeat, count) : count;
  lane_sources lanes = checked_values(state, call, count * lane_bytes);
  const local_view& bits = call.sources[2].tensor;
  check_tensor(state, call.from, "selMask", bits, divide_up(piece, 8));
  if (overlap(call.result.tensor.data, count * lane_bytes, bits.data, divide_up(piece, 8))) {
    fault(call.from, "dst and selMask overlap");
  }
  lanes[2] = {bits.data};

  const instruction step = state.select(call.kind);
  for (std::int64_t done = 0; done < count; done += piece) {
    for (int index = 0; index < 2; ++index) {
      if (!lanes[index].broadcast) lanes[index].data = call.sources[index].tensor.data + done * lane_bytes;
    }
    run_lanes(step, call.result.tensor.data + done * lane_bytes, lanes, std::min(piece, count - done));
  }
}

}  // namespace ulpgate
