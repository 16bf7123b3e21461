// The copies between global memory and the unified buffer.
#include <algorithm>
#include <cstring>

#include "impl/vector/addressing.h"

namespace ulpgate {
namespace {

constexpr std::int64_t most_rows = 4095;

std::int64_t in_blocks(std::int64_t bytes) { return divide_up(bytes, block_bytes) * block_bytes; }

// Rows that start `pitch` bytes apart.
struct row_layout {
  std::int64_t bytes;
  std::int64_t pitch;
  std::int64_t reach(const transfer& copy) const {
    return copy.rows == 0 || bytes == 0 ? 0 : (copy.rows - 1) * pitch + bytes;
  }
};

row_layout local_rows(std::int64_t bytes, std::int64_t gap) { return {bytes, in_blocks(bytes) + gap}; }

void check_transfer(const transfer& copy) {
  if (copy.bytes < 0) fault(copy.from, "the count must not be negative");
  if (copy.rows > most_rows) fault(copy.from, "blockCount must be at most {}, not {}", most_rows, copy.rows);
  if (copy.rows > 1 && std::min(copy.source_gap, copy.result_gap) < -copy.bytes)
    fault(copy.from, "a stride must not be below -blockLen");
  if (copy.whole_blocks && copy.bytes % block_bytes != 0) {
    fault(copy.from, "the count must be aligned to {} bytes, but covers {}; the device would drop the last {}",
          block_bytes, copy.bytes, copy.bytes % block_bytes);
  }
}

void check_global(const core& state, const caller& from, bool writes, const global_view& view, std::int64_t bytes) {
  const char* role = writes ? "dst" : "src";
  if (view.data == nullptr) fault(from, "{} has no memory: call SetGlobalBuffer first", role);
  if (bytes == 0) return;
  if (view.first > 0) fault(from, "{} is out of bounds: it starts {} bytes before its global memory", role, view.first);
  if (bytes > view.end)
    fault(from, "{} is out of bounds: the copy ends {} bytes past its global memory", role, bytes - view.end);
  if (state.trace != nullptr && bytes > view.end - view.padding) state.trace->add(padding_access{from.site, writes});
}

// The register keeps it for later copies. Elements of 64 bits are padded as pairs of their low halves.
void set_pad_value(core& state, const caller& from, const row_padding& padding) {
  std::uint64_t& value = state.registers.pad_value;
  std::memcpy(&value, padding.value, padding.element_bytes);
  if (padding.element_bytes == 8 && padding.left + padding.right != 0 && value >> 32 != (value & UINT32_MAX))
    fault(from, "paddingValue must be 0 for elements of 64 bits");
}

}  // namespace

// A row becomes the left pad, the data, the right pad, and filler up to a multiple of 32 bytes.
void copy_in(const transfer& copy, const local_view& to, const global_view& source, const row_padding& padding) {
  core& state = core::current(copy.from);
  check_transfer(copy);
  if (copy.bytes % padding.element_bytes != 0)
    fault(copy.from, "blockLen must be a multiple of {} bytes, not {}", padding.element_bytes, copy.bytes);
  if (padding.value != nullptr) set_pad_value(state, copy.from, padding);
  const std::int64_t left = padding.left * padding.element_bytes;
  const std::int64_t right = padding.right * padding.element_bytes;
  if (std::max(left, right) > block_bytes)
    fault(copy.from, "each padding must be at most {} bytes, not {}", block_bytes, std::max(left, right));
  const row_layout local = local_rows(in_blocks(left + copy.bytes + right), copy.result_gap);
  const row_layout global{copy.bytes, copy.bytes + copy.source_gap};
  check_tensor(state, copy.from, "dst", to, local.reach(copy));
  check_global(state, copy.from, false, source, global.reach(copy));
  if (state.trace != nullptr) state.trace->longest_load = std::max(state.trace->longest_load, copy.rows * copy.bytes);

  for (std::int64_t index = 0; index < copy.rows && copy.bytes != 0; ++index) {
    std::byte* row = to.data + index * local.pitch;
    std::memcpy(row + left, source.data + index * global.pitch, copy.bytes);
    // Without pads, the filler is the row's first element, whatever value was given.
    const void* filler = left + right == 0 ? static_cast<const void*>(row) : &state.registers.pad_value;
    fill_with(row, left, filler, padding.element_bytes);
    fill_with(row + left + copy.bytes, local.bytes - left - copy.bytes, filler, padding.element_bytes);
  }
}

void copy_out(const transfer& copy, const global_view& to, const local_view& source) {
  const core& state = core::current(copy.from);
  check_transfer(copy);
  const row_layout local = local_rows(copy.bytes, copy.source_gap);
  const row_layout global{copy.bytes, copy.bytes + copy.result_gap};
  check_tensor(state, copy.from, "src", source, local.reach(copy));
  check_global(state, copy.from, true, to, global.reach(copy));

  const api atomic = state.registers.atomic;
  const dtype type = state.registers.atomic_type;
  if (atomic != api::Copy) state.wait_for_turn();
  if (atomic != api::Copy && state.trace != nullptr) state.trace->has_atomics = true;
  for (std::int64_t index = 0; index < copy.rows; ++index) {
    std::byte* row = to.data + index * global.pitch;
    const std::byte* values = source.data + index * local.pitch;
    if (atomic == api::Copy) {
      std::memcpy(row, values, copy.bytes);
    } else {
      state.run(state.select({atomic, type, type}), row, {{{row}, {values}}}, copy.bytes / size_of(type));
    }
  }
}

void copy_local(const transfer& copy, const local_view& to, const local_view& source) {
  const core& state = core::current(copy.from);
  check_transfer(copy);
  const row_layout written = local_rows(copy.bytes, copy.result_gap);
  const row_layout read = local_rows(copy.bytes, copy.source_gap);
  check_tensor(state, copy.from, "dst", to, written.reach(copy));
  check_tensor(state, copy.from, "src", source, read.reach(copy));
  for (std::int64_t index = 0; index < copy.rows; ++index) {
    std::byte* row = to.data + index * written.pitch;
    const std::byte* values = source.data + index * read.pitch;
    if (row == values) continue;
    if (overlap(row, copy.bytes, values, copy.bytes)) fault(copy.from, "dst and src overlap");
    std::memcpy(row, values, copy.bytes);
  }
}

void fill_global(const global_fill& call) {
  core& state = core::current(call.from);
  check_global(state, call.from, true, call.to, call.count * call.element_bytes);
  const local_view stack = state.memory.stack(call.from);
  fill_with(stack.data, std::min<std::int64_t>(stack.bytes, call.staged_bytes), call.value, call.element_bytes);
  fill_with(call.to.data, call.count * call.element_bytes, call.value, call.element_bytes);
  leave_mask(state, state.arch.count_leaves);
}

}  // namespace ulpgate
