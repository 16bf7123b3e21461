// What the thin headers ask of the compiled library. Each call runs on the current core and checks its arguments.
// Kernels include this, so it stays C++17 and declares no C library function that an entry point could be named after.
#pragma once

#include <cstddef>
#include <cstdint>

#include "impl/arch/api.h"

namespace ulpgate {

struct call_site {
  const char* file;
  int line;
  static constexpr call_site here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

struct caller {
  const char* name;  // Of the API function.
  call_site site;
};

enum class TPosition : std::uint8_t { GM, VECIN, VECOUT, VECCALC, LCM = VECCALC, MAX };

struct local_view {
  std::byte* data = nullptr;
  std::uint32_t bytes = 0;
  std::uint32_t capacity = 0;  // To the end of the buffer; SetSize cannot pass it.
  std::int32_t buffer = -1;    // Which of the core's buffers it lies in.
};

// Offsets from `data` that may be accessed. A bare pointer has no limits.
struct global_view {
  std::byte* data = nullptr;
  std::int64_t first = INT64_MIN / 2;
  std::int64_t end = INT64_MAX / 2;
};

[[noreturn]] void report_fault(const caller& from, const char* rule);
[[noreturn]] void report_index(const caller& from, std::int64_t index, std::int64_t size);

std::int64_t block_index(const caller& from);
std::int64_t block_count(const caller& from);
void wait_for_all_blocks(const caller& from);

// Buffers and queues.
void open_pipe(const caller& from, int arch);
local_view reserve_buffer(const caller& from, std::int64_t bytes);
int reserve_queue(const caller& from, int depth, std::int64_t buffers, std::int64_t bytes);
local_view allocate_tensor(const caller& from, int queue);
void enqueue_tensor(const caller& from, int queue, const local_view& tensor);
local_view dequeue_tensor(const caller& from, int queue);
void free_tensor(const caller& from, int queue, const local_view& tensor);
local_view stack_buffer(const caller& from);

// Global memory. `bytes` is negative where the kernel gives no size.
global_view view_global(void* data, std::int64_t bytes);
void copy_in(const caller& from, const local_view& to, const global_view& source, std::int64_t bytes);
void copy_out(const caller& from, const global_view& to, const local_view& source, std::int64_t bytes);
void copy_local(const caller& from, const local_view& to, const local_view& source, std::int64_t bytes);

struct mask_register {
  std::uint64_t low = ~0ULL;
  std::uint64_t high = ~0ULL;
  bool counter_mode = false;
};
mask_register& current_mask(const caller& from);
void set_mask_lanes(const caller& from, std::int64_t lanes);
bool& saturation_flag(const caller& from);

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
void run_compare(const vector_call& call);
// The third source holds the bits. With `one_repeat_of_bits`, every repeat reads the first repeat's.
void run_select(const vector_call& call, bool one_repeat_of_bits);

enum class sum_group : std::uint8_t { pair, block, repeat };
void run_group_sums(const vector_call& call, sum_group group);
// The second source is the work buffer.
void run_total_sum(const vector_call& call);

}  // namespace ulpgate
