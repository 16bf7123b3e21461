// The calls that move elements within the unified buffer, and change none.
#include <algorithm>
#include <cstring>
#include <vector>

#include "impl/vector/addressing.h"

namespace ulpgate {
namespace {

constexpr int transposed_blocks = 16;

// An address that a kernel took from GetPhyAddr, with the block that starts there.
std::byte* checked_block(const core& state, const caller& from, const char* role, std::uint64_t address) {
  auto* data = reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr): the API passes integers.
  check_tensor(state, from, role, {data, block_bytes}, block_bytes);
  return data;
}

lane_plan plan_gather(core& state, const vector_call& call) {
  const mask_register before = state.registers.mask;
  const lane_plan plan = plan_lanes(state, call);
  if (call.lanes.form == call_form::count) {
    if (!state.arch.gather_counts_any_length && call.lanes.count / plan.lanes_per_repeat > 255)
      fault(call.from, "the count must be below {}; a device would gather only a part", 256 * plan.lanes_per_repeat);
    state.registers.mask = before;
    if (shares_mask_register(state)) leave_mask(state, mask_left::last_repeat, call.lanes.count, plan.lanes_per_repeat);
  } else if (state.arch.gathers_leave_their_mask && !plan.counted) {
    write_mask(state, plan.most);
  }
  return plan;
}

}  // namespace

// Unlike the other functions in counter mode, Copy takes the count for each repeat, and keeps its repeatTime.
void run_copy(const vector_call& call) {
  const core& state = core::current(call.from);
  constexpr std::int64_t longest_stride = 4095;
  if (shares_mask_register(state) && call.lanes.repeats > 1 &&
      std::max(call.result.repeat_stride, call.sources[0].repeat_stride) > longest_stride)
    fault(call.from, "dstRepeatSize and srcRepeatSize must be at most {}", longest_stride);
  if (call.lanes.form == call_form::count || !state.registers.mask.counter_mode) return run_elementwise(call);
  for (std::int64_t repeat = 0; repeat < call.lanes.repeats; ++repeat) {
    vector_call row = call;
    for (operand* part : {&row.result, &row.sources[0]}) {
      const std::int64_t start = repeat * part->repeat_stride * block_bytes;
      check_tensor(state, call.from, part == &row.result ? "dst" : "src", part->tensor, start);
      part->tensor.data += start;
      part->tensor.bytes -= start;
      part->repeat_stride = part->block_stride * blocks_per_repeat;
    }
    run_elementwise(row);
  }
}

void run_brcb(const vector_call& call) {
  core& state = core::current(call.from);
  leave_mask(state, state.arch.brcb_leaves);
  const std::int64_t block_stride =
      call.result.block_stride == 0 && state.arch.brcb_stride_0_is_1 ? 1 : call.result.block_stride;
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  const std::int64_t count = call.lanes.repeats * blocks_per_repeat;
  const auto offset_of = [&](std::int64_t index) {
    return (index / blocks_per_repeat * call.result.repeat_stride + index % blocks_per_repeat * block_stride) *
           block_bytes;
  };
  const std::int64_t reach = count == 0 ? 0 : offset_of(count - 1) + block_bytes;
  const local_view& source = call.sources[0].tensor;
  check_tensor(state, call.from, "dst", call.result.tensor, reach);
  check_tensor(state, call.from, "src", source, count * size);
  if (overlap(call.result.tensor.data, reach, source.data, count * size)) fault(call.from, "dst and src overlap");
  for (std::int64_t index = 0; index < count; ++index)
    fill_with(call.result.tensor.data + offset_of(index), block_bytes, source.data + index * size, size);
}

void run_gather(const vector_call& call, std::int64_t base) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_gather(state, call);
  const strided_lanes result(call.result, call.kind.type, plan, call.lanes.form);
  const local_view& source = call.sources[0].tensor;
  const local_view& offsets = call.sources[1].tensor;
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  check_tensor(state, call.from, "dst", call.result.tensor, result.reach(plan));
  check_tensor(state, call.from, "src", source, 0);
  check_tensor(state, call.from, "srcOffset", offsets, 4 * plan.lane_count());
  if (source.data == call.result.tensor.data) fault(call.from, "dst and src overlap");
  if (base % size != 0) fault(call.from, "srcBaseOffset must be aligned to {} bytes, but is {}", size, base);
  const std::int64_t furthest = state.arch.gather_has_short_indices && size <= 2 ? 65536 * size - 1 : UINT32_MAX;
  for (std::int64_t repeat = 0; repeat < plan.repeats; ++repeat) {
    alignas(64) std::byte gathered[repeat_bytes] = {};
    for (int lane = 0; lane < plan.lanes_per_repeat; ++lane) {
      if (plan.mask_of(repeat).slice(lane, 1) == 0) continue;
      const std::int64_t index = repeat * plan.lanes_per_repeat + lane;
      const std::int64_t offset = base + reinterpret_cast<const std::uint32_t*>(offsets.data)[index];
      if (offset - base > furthest)
        fault(call.from, "srcOffset[{}] must be at most {}, not {}", index, furthest, offset - base);
      if (offset % size != 0)
        fault(call.from, "srcOffset[{}] must be aligned to {} bytes, but leads to byte {}", index, size, offset);
      // The vendor bounds an offset by the unified buffer, not by src.
      if (!state.memory.contains({source.data + offset, static_cast<std::uint32_t>(size)}))
        fault(call.from, "srcOffset[{}] is out of bounds: it leads to byte {} of src", index, offset);
      std::memcpy(gathered + lane * size, source.data + offset, size);
    }
    result.scatter(plan, repeat, 1, gathered);
  }
}

std::uint64_t run_gather_mask(const vector_call& call, int pattern, bool counter_mode) {
  core& state = core::current(call.from);
  // One bit for each of four lanes.
  constexpr unsigned built_in[] = {0, 0b0101, 0b1010, 0b0001, 0b0010, 0b0100, 0b1000, 0b1111};
  const operand& source = call.sources[0];
  const operand& bits = call.sources[1];
  if (bits.tensor.data == nullptr && (pattern < 1 || pattern > state.arch.gather_mask_patterns))
    fault(call.from, "src1Pattern must be from 1 to {}, not {}", state.arch.gather_mask_patterns, pattern);
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  const bool counts_all = counter_mode && state.arch.gather_mask_counts_all;
  const std::int64_t width = counter_mode && !counts_all ? call.lanes.count : repeat_bytes / size;
  const std::int64_t total = counts_all ? call.lanes.count : width * call.lanes.repeats;

  std::vector<std::byte> kept;
  for (std::int64_t repeat = 0; repeat * width < total; ++repeat) {
    const std::int64_t lanes = std::min(width, total - repeat * width);
    const std::int64_t first_bit = repeat * bits.repeat_stride * block_bytes * 8;
    if (pattern == 0) check_tensor(state, call.from, "src1Pattern", bits.tensor, divide_up(first_bit + lanes, 8));
    for (std::int64_t lane = 0; lane < lanes; ++lane) {
      const unsigned word = pattern != 0
                                ? built_in[pattern] >> lane % 4
                                : std::to_integer<unsigned>(bits.tensor.data[(first_bit + lane) / 8]) >> lane % 8;
      if ((word & 1) == 0) continue;
      const std::int64_t offset =
          (repeat * source.repeat_stride + lane * size / block_bytes * source.block_stride) * block_bytes +
          lane * size % block_bytes;
      check_tensor(state, call.from, "src0", source.tensor, offset + size);
      kept.insert(kept.end(), source.tensor.data + offset, source.tensor.data + offset + size);
    }
  }
  check_tensor(state, call.from, "dst", call.result.tensor, std::ssize(kept));
  std::ranges::copy(kept, call.result.tensor.data);
  // The library loads its argument as a count, and goes back to normal mode, where that reads as bits.
  if (shares_mask_register(state))
    state.registers.mask = {.low = static_cast<std::uint64_t>(call.lanes.count), .high = 0};
  if (state.arch.gathers_leave_their_mask && pattern >= 1 && pattern <= 6 && size > 1) {
    const std::uint64_t word = built_in[pattern] * 0x1111'1111'1111'1111ULL;
    write_mask(state, {{word, size == 2 ? word : 0}});
  }
  return kept.size() / size;
}

// Element j of source block i becomes element i of result row j. A row of 32-bit elements takes two blocks, and one
// of bytes takes half a block.
void run_transposition(const transposition& call) {
  const core& state = core::current(call.from);
  const std::int64_t size = call.element_bytes;
  const std::int64_t rows = size == 4 ? 8 : 16;
  const std::int64_t source_start = size == 1 && call.source_high_half ? block_bytes / 2 : 0;
  const std::int64_t result_start = size == 1 && call.result_high_half ? block_bytes / 2 : 0;
  for (std::int64_t repeat = 0; repeat < call.repeats; ++repeat) {
    const std::int64_t strides = call.repeats == 1 ? 1 : repeat;  // A single repeat starts one stride in.
    std::byte read[transposed_blocks][block_bytes];
    std::byte* written[transposed_blocks];
    for (int block = 0; block < transposed_blocks; ++block) {
      std::memcpy(
          read[block],
          checked_block(state, call.from, "srcList", call.sources[block] + strides * call.source_stride * block_bytes),
          block_bytes);
      written[block] =
          checked_block(state, call.from, "dstList", call.results[block] + strides * call.result_stride * block_bytes);
    }
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t block = 0; block < transposed_blocks; ++block) {
        std::byte* place =
            size == 4 ? written[2 * row + block / 8] + block % 8 * size : written[row] + result_start + block * size;
        std::memcpy(place, read[block] + source_start + row * size, size);
      }
    }
  }
}

void run_transpose(const caller& from, const local_view& result, const local_view& source) {
  check_tensor(core::current(from), from, "dst", result, transposed_blocks * block_bytes);
  check_tensor(core::current(from), from, "src", source, transposed_blocks * block_bytes);
  std::uint64_t results[transposed_blocks];
  std::uint64_t sources[transposed_blocks];
  for (std::size_t block = 0; block < transposed_blocks; ++block) {
    results[block] = reinterpret_cast<std::uint64_t>(result.data + block * block_bytes);
    sources[block] = reinterpret_cast<std::uint64_t>(source.data + block * block_bytes);
  }
  run_transposition({from, 2, results, sources});
}

}  // namespace ulpgate
