#include "impl/core/core.h"

#include <fmt/format.h>

#include <algorithm>

#include "impl/numeric/float16.h"

namespace ulpgate {
namespace {

template <class Entry>
void add_distinct(std::vector<Entry>& list, const Entry& entry) {
  if (std::ranges::find(list, entry) == list.end()) list.push_back(entry);
}

}  // namespace

thread_local core* core::running = nullptr;

core& core::current(const caller& from) {
  if (running == nullptr) fault(from, "it must be called from a kernel that ulpgate::launch runs");
  return *running;
}

void instruction_trace::add(const instruction& step) { add_distinct(steps, step); }
void instruction_trace::add(const padding_access& access) { add_distinct(overruns, access); }
void instruction_trace::add(const narrowing_cast& cast) { add_distinct(narrowing_casts, cast); }
void instruction_trace::add_staging(const call_site& site) { add_distinct(stagings, site); }

void instruction_trace::merge(const instruction_trace& other) {
  for (const instruction& step : other.steps) add(step);
  for (const padding_access& access : other.overruns) add(access);
  for (const narrowing_cast& cast : other.narrowing_casts) add(cast);
  for (const call_site& site : other.stagings) add_staging(site);
  longest_load = std::max(longest_load, other.longest_load);
  if (exhaustion.empty()) exhaustion = other.exhaustion;
  has_atomics = has_atomics || other.has_atomics;
  has_unpublished_sum = has_unpublished_sum || other.has_unpublished_sum;
}

instruction core::select(const call_kind& kind) const {
  instruction step = select_instruction(arch, registers.saturating, kind);
  step.wraps = !registers.casts_saturate && step.code == opcode::cast && is_integer(step.type);
  const device_tables* captured = options.captured;
  for (std::size_t at = 0; captured != nullptr && at < captured->tables.size(); ++at) {
    if (captured->tables[at].first == step) step.captured = captured->tables[at].second.data();
  }
  if (trace != nullptr) trace->add(step);
  if (options.perturbed != perturbation::none && uncertain_steps(step) != 0) step.perturbed = options.perturbed;
  return step;
}

std::string fault_text(const caller& from, std::string_view rule) {
  const core* state = core::running;
  const std::string place =
      state == nullptr ? "" : fmt::format(" (block {}, architecture {})", state->block_index, state->arch.id);
  const call_site site = located(from.site);
  return fmt::format("{}:{}: {}: {}{}", site.file, site.line, from.name, rule, place);
}

// Whatever follows an exhausted buffer is likely its consequence.
void report_fault(const caller& from, const char* rule) {
  const instruction_trace* trace = core::running != nullptr ? core::running->trace : nullptr;
  const bool follows = trace != nullptr && !trace->exhaustion.empty();
  throw kernel_fault((follows ? trace->exhaustion + "; then " : "") + fault_text(from, rule));
}

void report_unavailable(const call_site& site, const char* what) {
  throw unavailable_call(fmt::format("{}:{}: {}", located(site).file, located(site).line, what));
}

void report_index(const caller& from, std::int64_t index, std::int64_t size) {
  fault(from, "{} is out of bounds: the tensor holds {} elements", index, size);
}

void reset_registers(const caller& from) {
  core& state = core::current(from);
  state.registers.atomic = api::Copy;
  if (state.arch.pipe_leaves == mask_left::reset) state.registers.mask = {};
  if (!state.arch.pipe_resets_casts) return;
  state.registers.dequantize_scale = half(1).bits();
  state.registers.casts_saturate = true;
}

std::uint32_t& last_sum(const caller& from, dtype type) {
  core& state = core::current(from);
  return state.registers.sums[state.arch.total_reductions == workplace::registers && type == dtype::f16 ? 1 : 0];
}

std::int64_t block_index(const caller& from) { return core::current(from).block_index; }
std::int64_t block_count(const caller& from) { return core::current(from).block_count; }
core_registers& registers_of(const caller& from) { return core::current(from).registers; }
std::uint8_t* user_workspace(const caller& from) { return core::current(from).options.workspace; }

}  // namespace ulpgate
