// One vector core while it runs one block.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <vector>

#include "impl/arch/selection.h"
#include "impl/core/calls.h"
#include "impl/core/unified_buffer.h"

namespace ulpgate {

// The distinct instructions that ran, in order of first use.
struct instruction_trace {
  std::vector<instruction> steps;
  void add(const instruction& step);
};

// Results that a device returned for every half input of some instructions.
struct device_tables {
  std::vector<std::pair<instruction, std::vector<std::uint16_t>>> tables;
};

class block_scheduler;

struct core {
  const architecture& arch;
  block_scheduler& scheduler;
  unified_buffer& memory;
  std::int64_t block_index;
  std::int64_t block_count;
  bool saturating;
  const device_tables* captured;
  instruction_trace* trace;
  mask_register mask{};

  // Selects, and records, the instruction for a call.
  instruction select(const call_kind& kind) const;

  static core& current(const caller& from);
  static thread_local core* running;
};

template <class... Arguments>
[[noreturn]] void fault(const caller& from, fmt::format_string<const Arguments&...> rule,
                        const Arguments&... arguments) {
  report_fault(from, fmt::format(rule, arguments...).c_str());
}

// The tensor is in this core's buffer, starts on `alignment` bytes and holds `bytes`.
void check_tensor(const core& state, const caller& from, const char* role, const local_view& tensor, std::int64_t bytes,
                  std::size_t alignment = block_bytes);

inline bool overlap(const std::byte* a, std::int64_t a_bytes, const std::byte* b, std::int64_t b_bytes) {
  return a_bytes > 0 && b_bytes > 0 && a < b + b_bytes && b < a + a_bytes;
}

constexpr std::int64_t divide_up(std::int64_t value, std::int64_t divisor) { return (value + divisor - 1) / divisor; }

}  // namespace ulpgate
