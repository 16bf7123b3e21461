#include "validation/suite/suite.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "impl/arch/table.h"
#include "impl/core/core.h"
#include "suite_archs.h"
#include "validation/files/names.h"
#include "validation/score/encoding.h"
#include "validation/suite/plan_subject.h"
#include "validation/usage_error.h"

namespace ulpgate {

#define ULPGATE_DECLARE(id) void add_plans_of_##id(plan_list& plans);
ULPGATE_FOR_EACH_ARCH(ULPGATE_DECLARE)
#undef ULPGATE_DECLARE

#define ULPGATE_LIST(id) id,
static_assert(std::ranges::equal(std::array{ULPGATE_FOR_EACH_ARCH(ULPGATE_LIST)}, architectures, {}, {},
                                 &architecture::id),
              "validation/suite/CMakeLists.txt must list the architectures of impl/arch/table.h");
#undef ULPGATE_LIST

namespace {

// In order of first appearance.
std::vector<std::string> distinct(const std::vector<const cell_plan*>& plans, std::string cell_key::*part) {
  std::vector<std::string> names;
  for (const cell_plan* plan : plans) {
    if (std::ranges::find(names, plan->key.*part) == names.end()) names.push_back(plan->key.*part);
  }
  return names;
}

std::string listed(const std::vector<const cell_plan*>& plans, std::string cell_key::*part) {
  return fmt::to_string(fmt::join(distinct(plans, part), " "));
}

std::string name_among(const std::vector<const cell_plan*>& plans, std::string cell_key::*part, std::string_view kind,
                       const std::string& typed) {
  for (const std::string& name : distinct(plans, part)) {
    if (folded(name) == folded(typed)) return name;
  }
  throw usage_error("unknown {0} '{1}'; the {0}s are: {2}", kind, typed, listed(plans, part));
}

executed_step with_first_lanes(const instruction& step, const lane_sources& sources) {
  executed_step executed{step};
  for (std::size_t position = 0; position < sources.size(); ++position) {
    const void* lanes = sources[position].data;
    if (lanes == nullptr) continue;
    const bool holds_bits = step.code == opcode::select && position == 2;
    executed.operands[position] =
        holds_bits ? bits_at(dtype::u8, lanes, 0) & 1 : bits_at(source_type(step, position), lanes, 0);
  }
  return executed;
}

struct watched_run {
  instruction_trace trace;
  std::vector<executed_step> sequence;  // Of an element-wise plan.
};

watched_run watch(const cell_plan& plan) {
  watched_run seen;
  launch_options options = plan.launch;
  options.trace = &seen.trace;
  if (plan.kernel) {
    const lane_interceptor recorder{
        [&](const instruction& step, void* result, const lane_sources& sources, std::size_t count) {
          if (count != 0) seen.sequence.push_back(with_first_lanes(step, sources));
          run_lanes(step, result, sources, count);
        }};
    options.interceptor = &recorder;
    // At 0.7, unlike at 0 or 1, a sequence's intermediate values differ. As an integer it is a valid shift.
    const std::uint64_t probe = encode(plan.input, 0.7);
    std::uint64_t result = 0;
    plan.kernel(options, 1, std::vector<const void*>(plan.op->variables.size(), &probe), &result);
  } else {
    plan.tensors.kernel(options, probe_inputs(plan));
  }
  return seen;
}

plan_list& plan_storage() {
  static plan_list plans = [] {
    plan_list all;
#define ULPGATE_ADD(id) add_plans_of_##id(all);
    ULPGATE_FOR_EACH_ARCH(ULPGATE_ADD)
#undef ULPGATE_ADD
    std::vector<cell_plan*> order;
    for (cell_plan& plan : all) order.push_back(&plan);
    std::ranges::stable_sort(order, {}, [](const cell_plan* plan) {
      return std::tuple<const std::string&, int>(plan->key.op, architecture_index(plan->arch->id));
    });
    plan_list sorted;
    sorted.reserve(all.size());
    for (cell_plan* plan : order) sorted.push_back(std::move(*plan));
    return sorted;
  }();
  return plans;
}

}  // namespace

const plan_list& all_plans() { return plan_storage(); }

std::vector<cell_key> all_keys() {
  std::vector<cell_key> keys;
  for (const cell_plan& plan : all_plans()) keys.push_back(plan.key);
  return keys;
}

void use_device_tables(int arch, const device_tables* tables) {
  for (cell_plan& plan : plan_storage()) {
    if (plan.arch->id == arch) plan.launch.captured = tables;
  }
}

std::vector<const cell_plan*> plans_matching(const cell_filter& filter) {
  std::vector<const cell_plan*> matching;
  for (const cell_plan& plan : all_plans()) {
    if (filter.matches(plan.key)) matching.push_back(&plan);
  }
  return matching;
}

cell_filter resolved(const cell_filter& typed) {
  const auto each = [](const std::vector<std::string>& names, const auto& resolve) {
    std::set<std::string> own;
    for (const std::string& name : names) own.insert(resolve(name));
    return std::vector(own.begin(), own.end());
  };
  cell_filter filter;
  filter.ops = each(typed.ops, [](const std::string& name) {
    return name_among(plans_matching({}), &cell_key::op, "op", folded(name) == "log" ? "ln" : name);
  });
  const std::vector<const cell_plan*> of_ops = plans_matching(filter);
  filter.variants = each(
      typed.variants, [&](const std::string& name) { return name_among(of_ops, &cell_key::variant, "variant", name); });
  filter.dtypes = each(typed.dtypes, [](const std::string& name) { return name_of(dtype_named(name)); });
  filter.archs = each(typed.archs, [](const std::string& name) { return std::to_string(architecture_named(name).id); });
  if (!plans_matching(filter).empty()) return filter;

  std::string choices;
  const auto offer = [&](std::string_view what, std::vector<std::string> cell_filter::*list,
                         std::string cell_key::*part) {
    cell_filter wider = filter;
    (wider.*list).clear();
    if (const auto plans = plans_matching(wider); !plans.empty())
      choices += fmt::format("\n  with the rest unchanged, {} may be: {}", what, listed(plans, part));
  };
  offer("--dtype", &cell_filter::dtypes, &cell_key::dtype);
  offer("--arch", &cell_filter::archs, &cell_key::arch);
  offer("--variant", &cell_filter::variants, &cell_key::variant);
  offer("--op", &cell_filter::ops, &cell_key::op);
  throw usage_error("no cell matches {}{}", filter.options(),
                    choices.empty() ? "; `ulpgate list` shows what each architecture has" : choices);
}

std::vector<unavailable_entry> unavailable_within(const cell_filter& filter) {
  std::vector<unavailable_entry> entries;
  for (const std::string& op : distinct(plans_matching({filter.ops}), &cell_key::op)) {
    std::vector<std::string> wanted = distinct(plans_matching({{op}, {}, filter.dtypes}), &cell_key::dtype);
    for (const architecture& arch : architectures) {
      const std::string id = std::to_string(arch.id);
      if (!cell_filter{.archs = filter.archs}.matches({.arch = id})) continue;
      const std::vector<std::string> present = distinct(plans_matching({{op}, {}, {}, {id}}), &cell_key::dtype);
      unavailable_entry entry{op,
                              id,
                              {},
                              arch.partly_modelled ? "not modelled"
                              : present.empty()    ? "the chip lacks this op, or the model does"
                                                   : "the chip lacks this type"};
      std::ranges::copy_if(wanted, std::back_inserter(entry.dtypes),
                           [&](const std::string& type) { return std::ranges::find(present, type) == present.end(); });
      if (!entry.dtypes.empty()) entries.push_back(std::move(entry));
    }
  }
  return entries;
}

scoring_task task_of(const cell_plan& plan) {
  const op_definition& op = *plan.op;
  return {std::vector(op.variables.size(), plan.input), plan.rules,
          std::make_shared<reference::formula>(op.reference, op.variables),
          op.scale.empty() ? nullptr : std::make_shared<reference::formula>(op.scale, op.variables)};
}

subject subject_of(const cell_plan& plan) {
  return [&plan](std::uint64_t, std::size_t count, std::span<const void* const> inputs, void* results) {
    plan.kernel(plan.launch, count, inputs, results);
  };
}

described_plan describe(const cell_plan& plan, bool full_depth) {
  const op_definition& op = *plan.op;
  const scoring_rules& rules = plan.rules;
  cell blank{.key = plan.key,
             .grade = evidence::specified,
             .exhaustive = plan.can_be_exhaustive() && (full_depth || size_of(plan.input) <= 2),
             .can_be_exhaustive = plan.can_be_exhaustive(),
             .is_series = !plan.kernel,
             .result = rules.result,
             .reference = op.reference};
  for (const std::string& name : op.variables) blank.inputs.push_back({name, plan.input});

  blank.traits = plan.traits;
  if (rules.flush) blank.traits.insert(trait::flush);
  if (rules.saturate && !is_integer(rules.result)) blank.traits.insert(trait::saturation);
  const auto [trace, sequence] = watch(plan);
  const trace_summary seen = summary_of(*plan.arch, trace);
  blank.traits.insert(seen.traits);
  blank.grade = seen.grade;
  // One instruction is the same under any name. One probe might not tell two functions' sequences apart.
  return {std::move(blank),
          {trace.steps.size() == 1 ? "" : op.name, op.reference, plan.input, rules, sequence},
          seen.uncertain_steps};
}

trace_summary summary_of(const architecture& arch, const instruction_trace& trace) {
  trace_summary seen{trace.has_unpublished_sum ? evidence::assumed : evidence::specified};
  for (const instruction& step : trace.steps) {
    seen.grade = std::max(seen.grade, evidence_of(arch, step));
    if (step.code == opcode::reciprocal_estimate || step.code == opcode::rsqrt_estimate)
      seen.traits.insert(trait::estimate);
    if (step.code == opcode::rsqrt) seen.traits.insert(trait::sqrt_then_div);
    if (step.code == opcode::fused_multiply_add) seen.traits.insert(trait::fusion);
    seen.uncertain_steps = std::max(seen.uncertain_steps, uncertain_steps(step));
  }
  return seen;
}

}  // namespace ulpgate
