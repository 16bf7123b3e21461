// The calls that move elements within the unified buffer, and change none.
#include <algorithm>
#include <cstring>
#include <vector>

#include "impl/vector/addressing.h"

namespace ulpgate {
namespace {

constexpr int transposed_blocks = 16;

// Where the active lanes of a Gather come from. The others are null.
std::vector<std::byte*> gathered_places(const core& state, const vector_call& call, const lane_plan& plan,
                                        std::int64_t base) {
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  const std::int64_t furthest = state.arch.gather_has_short_indices && size <= 2 ? 65536 * size - 1 : UINT32_MAX;
  const auto* offsets = reinterpret_cast<const std::uint32_t*>(call.sources[1].tensor.data);
  std::vector<std::byte*> places(plan.lane_count());
  for (std::int64_t index = 0; index < std::ssize(places); ++index) {
    if (plan.mask_of(index / plan.lanes_per_repeat).slice(static_cast<int>(index % plan.lanes_per_repeat), 1) == 0)
      continue;
    const std::int64_t offset = base + offsets[index];
    if (offset - base > furthest)
      fault(call.from, "srcOffset[{}] must be at most {}, not {}", index, furthest, offset - base);
    if (offset % size != 0)
      fault(call.from, "srcOffset[{}] must be aligned to {} bytes, but leads to byte {}", index, size, offset);
    places[index] = call.sources[0].tensor.data + offset;
    // The vendor bounds an offset by the unified buffer, not by src.
    if (!state.memory.contains({places[index], static_cast<std::uint32_t>(size)}))
      fault(call.from, "srcOffset[{}] is out of bounds: it leads to byte {} of src", index, offset);
  }
  return places;
}

// Only an observer needs the ranges.
range_list ranges_of(const core& state, const std::vector<std::byte*>& places, std::int64_t size) {
  range_list list;
  for (std::size_t at = 0; state.is_observed() && at < places.size(); ++at) {
    if (places[at] != nullptr) list.add(places[at], size);
  }
  return list;
}

lane_plan plan_gather(core& state, const vector_call& call) {
  const mask_register before = state.registers.mask;
  const lane_plan plan = plan_lanes(state, call);
  if (call.lanes.form == call_form::count) {
    if (!state.arch.gather_counts_any_length && call.lanes.count / plan.lanes_per_repeat > 255)
      fault(call.from, "the count must be below {}; a device would gather only a part", 256 * plan.lanes_per_repeat);
    state.registers.mask = before;
    // A library that limits the count passes it on to the masked form, as full repeats and a tail.
    if (!state.arch.gather_counts_any_length && (shares_mask_register(state) || !before.counter_mode))
      leave_mask(state, mask_left::last_repeat, call.lanes.count, plan.lanes_per_repeat);
  } else if (state.arch.gather_leaves_its_mask && !plan.counted) {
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
  const bool counting = state.registers.mask.counter_mode && has_counter_mode(state.arch.masks_of(api::Copy));
  if (call.lanes.form == call_form::count || !counting) return run_elementwise(call);
  for (std::int64_t repeat = 0; repeat < call.lanes.repeats; ++repeat) {
    vector_call row = call;
    for (operand* part : {&row.result, &row.sources[0]}) {
      const auto start = std::min<std::int64_t>(repeat * part->repeat_stride * block_bytes,
                                                part->tensor.bytes / block_bytes * block_bytes);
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
  const local_view& result = call.result.tensor;
  const local_view& source = call.sources[0].tensor;
  range_list written;
  for (std::int64_t index = 0; state.is_observed() && index < count; ++index)
    written.add(result.data + offset_of(index), block_bytes);
  const std::int64_t extent = count == 0 ? 0 : offset_of(count - 1) + block_bytes;
  issue(state, call.from, pipe_id::vector,
        {writes("dst", &result, {written, extent}), reads("src", &source, count * size).disjoint()}, [&] {
          for (std::int64_t index = 0; index < count; ++index)
            fill_with(result.data + offset_of(index), block_bytes, source.data + index * size, size);
        });
}

// The offsets decide which bytes are read, so they are read in a step of their own.
void run_gather(const vector_call& call, std::int64_t base) {
  core& state = core::current(call.from);
  const lane_plan plan = plan_gather(state, call);
  const strided_lanes result(call.result, call.kind.type, plan, call.lanes.form);
  const local_view& source = call.sources[0].tensor;
  const auto size = static_cast<std::int64_t>(size_of(call.kind.type));
  if (source.data == call.result.tensor.data) fault(call.from, "dst and src must not overlap");
  if (base % size != 0) fault(call.from, "srcBaseOffset must be aligned to {} bytes, but is {}", size, base);
  std::vector<std::byte*> places;
  issue(state, call.from, pipe_id::vector,
        {reads("src", &source, 0), reads("srcOffset", &call.sources[1].tensor, 4 * plan.lane_count())},
        [&] { places = gathered_places(state, call, plan, base); });
  const range_list read = ranges_of(state, places, size);
  issue(state, call.from, pipe_id::vector,
        {writes("dst", &call.result.tensor, result), reads("src", &source, {read, 0})}, [&] {
          for (std::int64_t repeat = 0; repeat < plan.repeats; ++repeat) {
            alignas(64) std::byte gathered[repeat_bytes] = {};
            for (int lane = 0; lane < plan.mask_of(repeat).end(); ++lane) {
              if (const std::byte* place = places[repeat * plan.lanes_per_repeat + lane])
                std::memcpy(gathered + lane * size, place, size);
            }
            result.scatter(repeat, 1, gathered);
          }
        });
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

  std::vector<std::byte*> kept;
  std::int64_t source_extent = 0;
  for (std::int64_t repeat = 0; repeat * width < total; ++repeat) {
    const std::int64_t lanes = std::min(width, total - repeat * width);
    const std::int64_t first_byte = repeat * bits.repeat_stride * block_bytes;
    range_list own_bits;
    if (pattern == 0) own_bits.add(bits.tensor.data + first_byte, divide_up(lanes, 8));
    issue(state, call.from, pipe_id::vector,
          {reads("src1Pattern", pattern == 0 ? &bits.tensor : nullptr, {own_bits, first_byte + divide_up(lanes, 8)})},
          [&] {
            for (std::int64_t lane = 0; lane < lanes; ++lane) {
              const unsigned word =
                  pattern != 0 ? built_in[pattern] >> lane % 4
                               : std::to_integer<unsigned>(bits.tensor.data[first_byte + lane / 8]) >> lane % 8;
              if ((word & 1) == 0) continue;
              const std::int64_t offset =
                  (repeat * source.repeat_stride + lane * size / block_bytes * source.block_stride) * block_bytes +
                  lane * size % block_bytes;
              source_extent = std::max(source_extent, offset + size);
              kept.push_back(source.tensor.data + offset);
            }
          });
  }
  const range_list read = ranges_of(state, kept, size);
  issue(state, call.from, pipe_id::vector,
        {writes("dst", &call.result.tensor, std::ssize(kept) * size),
         reads("src0", &source.tensor, {read, source_extent})},
        [&] {
          std::vector<std::byte> values(kept.size() * size);
          for (std::size_t at = 0; at < kept.size(); ++at) std::memcpy(&values[at * size], kept[at], size);
          std::ranges::copy(values, call.result.tensor.data);
        });
  // The library reads the count with no flag, so the scalar unit is taken to wait for it.
  order_pipes(state, call.from, pipe_id::vector, pipe_id::scalar);
  // The library loads its argument as a count, and goes back to normal mode, where that reads as bits.
  if (shares_mask_register(state))
    state.registers.mask = {.low = static_cast<std::uint64_t>(call.lanes.count), .high = 0};
  if (state.arch.pattern_is_left_as_mask && pattern >= 1 && pattern <= 6 && size > 1) {
    const std::uint64_t word = built_in[pattern] * 0x1111'1111'1111'1111ULL;
    write_mask(state, {{word, size == 2 ? word : 0}});
  }
  return kept.size();
}

// Element j of source block i becomes element i of result row j. A row of 32-bit elements takes two blocks, and one
// of bytes takes half a block.
void run_transposition(const transposition& call) {
  const std::int64_t size = call.element_bytes;
  const std::int64_t rows = size == 4 ? 8 : 16;
  const std::int64_t taken = size == 1 ? block_bytes / 2 : block_bytes;  // Of each block.

  struct block_list {
    row_layout repeats;
    local_view blocks[transposed_blocks];
  };
  const auto list_of = [&](const std::uint64_t* addresses, std::int64_t stride, bool high_half) {
    block_list list{{taken, stride * block_bytes, call.repeats}};
    // A single repeat starts one stride in.
    const std::int64_t skipped = (call.repeats == 1 ? list.repeats.pitch : 0) + (size == 1 && high_half ? taken : 0);
    for (int block = 0; block < transposed_blocks; ++block) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the API passes integers.
      auto* start = reinterpret_cast<std::byte*>(addresses[block]);
      list.blocks[block] = {start + skipped, static_cast<std::uint32_t>(list.repeats.extent())};
    }
    return list;
  };
  const block_list results = list_of(call.results, call.result_stride, call.result_high_half);
  const block_list sources = list_of(call.sources, call.source_stride, call.source_high_half);
  std::vector<access> operands;
  for (const local_view& block : results.blocks)
    operands.push_back(writes("dstList", &block, results.repeats).aligned_to(taken));
  for (const local_view& block : sources.blocks)
    operands.push_back(reads("srcList", &block, sources.repeats).aligned_to(taken));

  issue(core::current(call.from), {call.from, pipe_id::vector, operands}, [&] {
    for (std::int64_t repeat = 0; repeat < call.repeats; ++repeat) {
      std::byte read[transposed_blocks][block_bytes];
      for (int block = 0; block < transposed_blocks; ++block)
        std::memcpy(read[block], sources.blocks[block].data + repeat * sources.repeats.pitch, taken);
      for (std::int64_t row = 0; row < rows; ++row) {
        for (std::int64_t block = 0; block < transposed_blocks; ++block) {
          std::byte* place = size == 4 ? results.blocks[2 * row + block / 8].data + block % 8 * size
                                       : results.blocks[row].data + block * size;
          std::memcpy(place + repeat * results.repeats.pitch, read[block] + row * size, size);
        }
      }
    }
  });
}

void run_transpose(const caller& from, const local_view& result, const local_view& source) {
  std::uint16_t matrix[transposed_blocks][transposed_blocks];
  issue(core::current(from), from, pipe_id::vector,
        {writes("dst", &result, sizeof matrix), reads("src", &source, sizeof matrix)}, [&] {
          std::memcpy(matrix, source.data, sizeof matrix);
          for (int row = 0; row < transposed_blocks; ++row) {
            for (int column = 0; column < row; ++column) std::swap(matrix[row][column], matrix[column][row]);
          }
          std::memcpy(result.data, matrix, sizeof matrix);
        });
}

}  // namespace ulpgate
