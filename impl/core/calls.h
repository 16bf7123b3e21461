// What the thin headers ask of the compiled library. Each call runs on the current core and checks its arguments.
// Kernels include this, so it stays C++17 and declares no C library function that an entry point could be named after.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/arch/api.h"
#include "impl/core/call_site.h"

namespace ulpgate {

// With the vendor's numbers, which GetPosition returns.
enum class TPosition : std::uint8_t { GM = 0, VECIN = 9, VECOUT = 10, VECCALC = 11, LCM = VECCALC, MAX = 16 };

constexpr std::int32_t in_compare_register = -2;  // In place of a buffer's index, for the bits of Compare and Select.

struct local_view {
  std::byte* data = nullptr;
  std::uint32_t bytes = 0;
  std::uint32_t capacity = 0;  // To the end of the buffer; SetSize cannot pass it.
  std::int32_t buffer = -1;    // Which of the core's buffers it lies in.
  TPosition position = TPosition::VECCALC;
};

// Offsets from `data` that may be accessed. A bare pointer has no limits.
struct global_view {
  std::byte* data = nullptr;
  std::int64_t first = INT64_MIN / 2;
  std::int64_t end = INT64_MAX / 2;
  std::int64_t padding = 0;               // How many of the last bytes are the allocator's padding.
  const std::byte* allocation = nullptr;  // Where it starts. Null for a bare pointer.
};

// An element that the scalar unit reads or writes, in one of the two tensors.
struct scalar_place {
  const local_view* local;
  const global_view* global;
  std::byte* data;
  std::int64_t bytes;
};

// Only then are the three functions below needed. It is no thread_local, whose every use would check for an
// initialiser.
extern __thread bool scalars_are_observed;
void load_scalar(const caller& from, const scalar_place& place, void* value);
void store_scalar(const caller& from, const scalar_place& place, const void* value);
// The kernel takes a C++ reference. It counts as a store if the element has changed by the next call, or else as a
// load.
void refer_to_scalar(const caller& from, const scalar_place& place);

[[noreturn]] void report_fault(const caller& from, const char* rule);
[[noreturn]] void report_unavailable(const call_site& site, const char* what);
[[noreturn]] void report_index(const caller& from, std::int64_t index, std::int64_t size);

std::int64_t block_index(const caller& from);
std::int64_t block_count(const caller& from);

// A core has one open pipe at a time. Opening it again frees all its buffers and events.
void open_pipe(const caller& from, int arch, void* pipe);
void close_pipe(const caller& from, void* pipe) noexcept;
void reset_registers(const caller& from);

// Buffers. A placed tensor lies where the kernel says, and belongs to no pipe.
local_view reserve_buffer(const caller& from, TPosition position, std::int64_t bytes);
local_view place_tensor(const caller& from, TPosition position, std::int64_t address, std::int64_t bytes);
local_view stack_buffer(const caller& from);
std::int32_t& user_tag(const caller& from, const local_view& tensor);

struct queue_route {
  TPosition source;
  TPosition destination;
};
struct queue_layout {
  queue_route route;
  int depth;  // With 0, each call names its tensor.
  std::int64_t buffers;
  std::int64_t bytes;
};
int reserve_queue(const caller& from, const queue_layout& layout);
local_view allocate_tensor(const caller& from, int queue);
// A route replaces the queue's own, for this tensor.
void enqueue_tensor(const caller& from, int queue, const local_view& tensor, const queue_route* route = nullptr);
// The oldest, unless one is named.
local_view dequeue_tensor(const caller& from, int queue, const local_view* named = nullptr,
                          const queue_route* route = nullptr);
void free_tensor(const caller& from, int queue, const local_view& tensor);
void free_queue_events(const caller& from, int queue);

struct queue_status {
  int waiting;
  bool has_free_buffer;
};
queue_status status_of_queue(const caller& from, int queue);

// Global memory. `bytes` is negative where the kernel gives no size.
global_view view_global(void* data, std::int64_t bytes);

// Rows of `bytes` each. A gap runs from a row's end to the next row's start; in the unified buffer, a row ends on a
// multiple of 32 bytes.
struct transfer {
  caller from;
  std::int64_t bytes;
  std::int64_t rows = 1;
  std::int64_t source_gap = 0;
  std::int64_t result_gap = 0;
  bool whole_blocks = true;  // DataCopy, as against DataCopyPad.
};

// Counts are in elements. A null value is the one that SetPadValue gave.
struct row_padding {
  std::int64_t element_bytes = 1;
  std::int64_t left = 0;
  std::int64_t right = 0;
  const void* value = nullptr;
};

void copy_in(const transfer& rows, const local_view& to, const global_view& source, const row_padding& padding = {});
void copy_out(const transfer& rows, const global_view& to, const local_view& source);
void copy_local(const transfer& rows, const local_view& to, const local_view& source);

struct global_fill {
  caller from;
  api function;
  global_view to;
  std::int64_t count;
  const void* value;
  std::int64_t element_bytes;
  std::int64_t staged_bytes;  // It first fills this much of the stack, or all of it, whatever the count.
};
void fill_global(const global_fill& call);

struct mask_register {
  std::uint64_t low = ~0ULL;
  std::uint64_t high = ~0ULL;
  bool counter_mode = false;
};

// The bits of the last maximum or minimum, and its offset in the source. What is not known is NaN.
struct extreme_register {
  std::uint32_t value = 0x7fd57fd5;
  std::uint32_t index = 0x7fd57fd5;
};

// What one call sets for later ones.
struct core_registers {
  mask_register mask;
  bool saturating = false;
  bool casts_saturate = true;  // Those to integers.
  api atomic = api::Copy;      // Or Add, Max or Min: how a copy to global memory joins what is there.
  dtype atomic_type = dtype::f32;
  std::uint16_t dequantize_scale = 0x7fd5;  // A half, and NaN until it is set.
  std::uint64_t pad_value = 0x7fd57fd57fd57fd5;
  std::uint32_t sums[2] = {0x7fd57fd5, 0x7fd57fd5};  // See last_sum.
  extreme_register extreme;
  alignas(32) std::byte compare_mask[32] = {};
  void* pipe = nullptr;  // The last that was opened.
  bool pipe_is_open = false;
};
core_registers& registers_of(const caller& from);
void set_mask_lanes(const caller& from, std::int64_t lanes);
// The bits of the last ReduceSum with a count. A library that works in registers keeps one for each type.
std::uint32_t& last_sum(const caller& from, dtype type);

// Of the whole launch. The user's part of the workspace follows the system's.
std::uint8_t* user_workspace(const caller& from);

// A tensor with its strides in blocks, or a scalar.
struct operand {
  local_view tensor;
  std::int64_t block_stride = 1;
  std::int64_t repeat_stride = blocks_per_repeat;
  const void* scalar = nullptr;
};

struct lane_choice {
  call_form form = call_form::count;
  std::int64_t count = 0;  // Or the continuous mask.
  const std::uint64_t* bits = nullptr;
  std::int64_t repeats = 0;
  bool set_mask = true;
  std::int64_t most_repeats = 255;
};

struct vector_call {
  caller from;
  call_kind kind;
  lane_choice lanes;
  operand result;
  int source_count;
  operand sources[3];
};

void run_elementwise(const vector_call& call);
// A result without memory is the compare mask register.
void run_compare(const vector_call& call);
void store_compare_register(const caller& from, const local_view& result);
void load_compare_register(const caller& from, const local_view& source);

// In the first mode, every repeat reads the first repeat's bits.
enum class SELMODE : std::uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
// The third source holds the bits; without memory, it is the compare mask register.
void run_select(const vector_call& call, SELMODE mode);

enum class lane_grouping : std::uint8_t { pair, block, repeat };
// The order matters only to the extremes of whole repeats.
void run_group_reduction(const vector_call& call, lane_grouping group, ReduceOrder order);
// The second source is the work buffer.
void run_total_reduction(const vector_call& call, bool with_index = false);

void run_copy(const vector_call& call);
// Each repeat spreads eight elements over a block each.
void run_brcb(const vector_call& call);
// The second source holds a byte offset for each lane, from `base` bytes into the first.
void run_gather(const vector_call& call, std::int64_t base);
// `pattern` is one of the seven built-in ones, or 0 for the bits of the second source. Returns the lanes kept.
// lanes.count is the elements of a repeat, in counter mode.
std::uint64_t run_gather_mask(const vector_call& call, int pattern, bool counter_mode);
// The scalar sources are the first value and the difference.
void run_progression(const vector_call& call);

// Sixteen blocks, turned about their diagonal.
struct transposition {
  caller from;
  std::int64_t element_bytes;
  const std::uint64_t* results;  // Sixteen addresses each.
  const std::uint64_t* sources;
  std::int64_t repeats = 1;
  std::int64_t result_stride = 0;
  std::int64_t source_stride = 0;
  bool result_high_half = false;
  bool source_high_half = false;
};
void run_transposition(const transposition& call);
void run_transpose(const caller& from, const local_view& result, const local_view& source);

}  // namespace ulpgate
