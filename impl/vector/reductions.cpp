#include "impl/vector/reductions.h"

#include <cstring>
#include <limits>

#include "impl/numeric/float16.h"

namespace ulpgate {
namespace {

const binary_format& format_of(dtype type) { return type == dtype::f16 ? binary16 : binary32; }

}  // namespace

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

strided_lanes reduced_lanes(const vector_call& call, const lane_plan& plan) {
  const operand& given = call.sources[0];
  if (given.block_stride < 0 || given.repeat_stride < 0 || call.result.repeat_stride < 0) {
    fault(call.from, "strides must not be negative");
  }
  return {given, call.kind.source, plan, call.lanes.form};
}

std::vector<std::byte> gather_repeats(const vector_call& call, const strided_lanes& source) {
  const lane_plan& plan = source.plan();
  std::vector<std::byte> lanes(plan.repeats * repeat_bytes);
  if (plan.repeats != 0) source.gather(0, plan.repeats, lanes.data());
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

lane_position find_extreme(const extreme_search& search, const lane_plan& plan, const std::vector<std::byte>& lanes) {
  const std::size_t size = size_of(search.type);
  const auto identity = [&](const std::byte* value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, value, size);
    if (is_integer(search.type)) return bits;
    const binary_format& format = format_of(search.type);
    const std::uint64_t magnitude = bits & (format.sign_bit() - 1);
    return magnitude > format.infinity() ? format.generated_nan() : magnitude == 0 && search.zeros_are_equal ? 0 : bits;
  };
  const std::uint64_t wanted = identity(search.extreme);
  for (std::int64_t repeat = search.first_repeat; repeat < search.first_repeat + search.repeats; ++repeat) {
    for (int lane = 0; lane < plan.lanes_per_repeat; ++lane) {
      if (identity(&lanes[repeat * repeat_bytes + lane * size]) == wanted && plan.mask_of(repeat).slice(lane, 1) != 0)
        return {repeat, lane};
    }
  }
  // The extreme is a starting value, or saturation has changed it.
  lane_position first{search.first_repeat};
  while (search.repeats != 0 && plan.mask_of(first.repeat).slice(first.lane, 1) == 0) ++first.lane;
  return first;
}

}  // namespace ulpgate
