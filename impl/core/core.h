// One vector core while it runs one block.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "impl/arch/selection.h"
#include "impl/core/calls.h"
#include "impl/core/launch.h"
#include "impl/core/observer.h"
#include "impl/core/queues.h"
#include "impl/core/scalar_references.h"
#include "impl/core/unified_buffer.h"
#include "impl/lanes/run_lanes.h"

namespace ulpgate {

struct padding_access {
  call_site site;
  bool writes;
  bool operator==(const padding_access&) const = default;
};

// A kernel's own Cast to a float type that lacks some of the source's values, in a mode that has a bias.
struct narrowing_cast {
  call_site site;
  rounding mode;
  bool operator==(const narrowing_cast&) const = default;
};

// What launches were seen to do. Each list holds distinct entries, in order of first use.
struct instruction_trace {
  std::vector<instruction> steps;
  std::vector<narrowing_cast> narrowing_casts;
  std::vector<padding_access> overruns;  // Past a global tensor's end, but within its allocation's padding.
  std::vector<call_site> stagings;       // Selects that staged an operand over one of the kernel's buffers.
  std::string exhaustion;                // The first InitBuffer that did not fit, as its fault would read.
  std::int64_t longest_load = 0;         // In bytes.
  bool has_atomics = false;
  bool has_unpublished_sum = false;  // A ReduceSum whose accumulator's width the vendor does not give.

  void add(const instruction& step);
  void add(const padding_access& access);
  void add(const narrowing_cast& cast);
  void add_staging(const call_site& site);
  void merge(const instruction_trace& other);
};

// Results that a device returned for every half input of some instructions.
struct device_tables {
  std::vector<std::pair<instruction, std::vector<std::uint16_t>>> tables;
};

// Takes the place of run_lanes for a launch, to watch its instructions or to change their results.
struct lane_interceptor {
  std::function<void(const instruction& step, void* result, const lane_sources& sources, std::size_t count)> run;
};

class block_scheduler;

struct core {
  const architecture& arch;
  block_scheduler& scheduler;
  unified_buffer& memory;
  queue_table& queues;
  std::int64_t block_index;
  std::int64_t block_count;
  const launch_options& options;
  instruction_trace* trace;
  core_registers registers;
  std::vector<std::unique_ptr<observer>> observers;
  scalar_references references;

  // Selects, and records, the instruction for a call.
  instruction select(const call_kind& kind) const;

  void run(const instruction& step, void* result, const lane_sources& sources, std::size_t count) const {
    if (options.interceptor != nullptr) return options.interceptor->run(step, result, sources, count);
    run_lanes(step, result, sources, count);
  }

  // For issue.h alone.
  bool is_observed() const { return !observers.empty(); }
  bool observe_before(const issued_call& call);  // Returns whether the call is to do its work.
  void observe_after(const issued_call& call);
  void observe(const caller& from, const sync_event& event);

  static core& current(const caller& from);
  static thread_local core* running;
};

template <class... Arguments>
[[noreturn]] void fault(const caller& from, fmt::format_string<const Arguments&...> rule,
                        const Arguments&... arguments) {
  report_fault(from, fmt::format(rule, arguments...).c_str());
}

std::string fault_text(const caller& from, std::string_view rule);

}  // namespace ulpgate
