// The built-in cells.
#pragma once

#include <set>

#include "impl/lanes/run_lanes.h"
#include "validation/suite/plan.h"
#include "validation/sweep/inputs.h"

namespace ulpgate {

// By op, then architecture.
const plan_list& all_plans();
std::vector<cell_key> all_keys();

// From now on, this architecture's cells use a device's tables, which must outlive them. Null undoes it.
void use_device_tables(int arch, const device_tables* tables);

// Turns users' spellings into the suite's. Throws a usage_error with the choices if a name is unknown or the whole
// matches nothing.
cell_filter resolved(const cell_filter& typed);
std::vector<const cell_plan*> plans_matching(const cell_filter& filter);

std::vector<unavailable_entry> unavailable_within(const cell_filter& filter);

scoring_task task_of(const cell_plan& plan);
subject subject_of(const cell_plan& plan);

// An instruction as it ran on a probe input. Its operands show its constants, and which earlier results it took.
struct executed_step {
  instruction step;
  std::array<std::uint64_t, 3> operands{};
  bool operator==(const executed_step&) const = default;
};

// Equal for plans that run the same sequence and score it alike.
struct plan_identity {
  std::string op;
  std::string reference;
  dtype input;
  scoring_rules rules;
  std::vector<executed_step> steps;
  bool operator==(const plan_identity&) const = default;
};

// Learnt by watching the plan run.
struct described_plan {
  cell blank;  // With nothing measured.
  plan_identity identity;
  int uncertain_steps;
};
described_plan describe(const cell_plan& plan, bool full_depth);

// What follows from the instructions that ran.
struct trace_summary {
  evidence grade;
  trait_set traits;
  int uncertain_steps = 0;
};
trace_summary summary_of(const architecture& arch, const instruction_trace& trace);

}  // namespace ulpgate
