// The copies between global memory and the unified buffer.
#include <algorithm>
#include <cstring>

#include "impl/core/scheduler.h"
#include "impl/vector/addressing.h"

namespace ulpgate {
namespace {

constexpr std::int64_t most_rows = 4095;

std::int64_t in_blocks(std::int64_t bytes) { return divide_up(bytes, block_bytes) * block_bytes; }

row_layout local_rows(const transfer& copy, std::int64_t bytes, std::int64_t gap) {
  return {bytes, in_blocks(bytes) + gap, copy.rows};
}
row_layout global_rows(const transfer& copy, std::int64_t gap) { return {copy.bytes, copy.bytes + gap, copy.rows}; }

access global_operand(use how, const global_view& tensor, footprint bytes, bool whole_blocks = false) {
  return {.role = how == use::read ? "src" : "dst",
          .how = how,
          .bytes = bytes,
          .is_rounded_up = whole_blocks,
          .global = &tensor};
}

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
  const row_layout local =
      local_rows(copy, copy.bytes == 0 ? 0 : in_blocks(left + copy.bytes + right), copy.result_gap);
  const row_layout global = global_rows(copy, copy.source_gap);
  issue(state, copy.from, pipe_id::mte2,
        {writes("dst", &to, local), global_operand(use::read, source, global, copy.whole_blocks)}, [&] {
          for (std::int64_t index = 0; index < copy.rows && copy.bytes != 0; ++index) {
            std::byte* row = to.data + index * local.pitch;
            std::memcpy(row + left, source.data + index * global.pitch, copy.bytes);
            // Without pads, the filler is the row's first element, whatever value was given.
            const void* filler = left + right == 0 ? static_cast<const void*>(row) : &state.registers.pad_value;
            fill_with(row, left, filler, padding.element_bytes);
            fill_with(row + left + copy.bytes, local.bytes - left - copy.bytes, filler, padding.element_bytes);
          }
        });
  if (state.trace != nullptr) state.trace->longest_load = std::max(state.trace->longest_load, copy.rows * copy.bytes);
}

void copy_out(const transfer& copy, const global_view& to, const local_view& source) {
  core& state = core::current(copy.from);
  check_transfer(copy);
  const row_layout local = local_rows(copy, copy.bytes, copy.source_gap);
  const row_layout global = global_rows(copy, copy.result_gap);
  const api atomic = state.registers.atomic;
  const dtype type = state.registers.atomic_type;
  const use how = atomic == api::Copy ? use::write : use::atomic;
  if (how == use::atomic) state.scheduler.wait_for_turn(state.block_index);
  if (how == use::atomic && state.trace != nullptr) state.trace->has_atomics = true;
  issue(state, copy.from, pipe_id::mte3,
        {reads("src", &source, local), global_operand(how, to, global, copy.whole_blocks)}, [&] {
          for (std::int64_t index = 0; index < copy.rows; ++index) {
            std::byte* row = to.data + index * global.pitch;
            const std::byte* values = source.data + index * local.pitch;
            if (how == use::write) {
              std::memcpy(row, values, copy.bytes);
            } else {
              state.run(state.select({atomic, type, type}), row, {{{row}, {values}}}, copy.bytes / size_of(type));
            }
          }
        });
}

void copy_local(const transfer& copy, const local_view& to, const local_view& source) {
  check_transfer(copy);
  const row_layout written = local_rows(copy, copy.bytes, copy.result_gap);
  const row_layout read = local_rows(copy, copy.bytes, copy.source_gap);
  issue(core::current(copy.from), copy.from, pipe_id::vector,
        {writes("dst", &to, written), reads("src", &source, read, overlap_rule::by_repeats)}, [&] {
          for (std::int64_t index = 0; index < copy.rows; ++index)
            std::memmove(to.data + index * written.pitch, source.data + index * read.pitch, copy.bytes);
        });
}

// Later vector calls do not wait for the copy out of the stack.
void fill_global(const global_fill& call) {
  core& state = core::current(call.from);
  const local_view stack = state.memory.stack(call.from);
  const std::int64_t staged = std::min<std::int64_t>(stack.bytes, call.staged_bytes);
  const std::int64_t bytes = call.count * call.element_bytes;
  issue(state, call.from, pipe_id::vector, {writes("the stack", &stack, staged)},
        [&] { fill_with(stack.data, staged, call.value, call.element_bytes); });
  order_pipes(state, call.from, pipe_id::vector, pipe_id::mte3);
  issue(state, call.from, pipe_id::mte3,
        {reads("the stack", &stack, std::min(staged, bytes)), global_operand(use::write, call.to, bytes)},
        [&] { fill_with(call.to.data, bytes, call.value, call.element_bytes); });
  if (call.function == api::Fill) order_pipes(state, call.from, pipe_id::mte3, pipe_id::mte3);
  leave_mask(state, state.arch.count_leaves);
}

}  // namespace ulpgate
