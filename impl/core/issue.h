// The one point that every call passes, with its pipe, its line and the bytes that it reads and writes.
#pragma once

#include <initializer_list>
#include <span>

#include "impl/core/core.h"

namespace ulpgate {

[[noreturn]] void report_bad_operand(const core& state, const caller& from, const access& operand);
void check_global_operand(const core& state, const caller& from, const access& operand);
void check_overlap(const caller& from, const access& result, const access& operand);

inline void check_operands(const core& state, const issued_call& call) {
  for (const access& operand : call.accesses) {
    if (operand.global != nullptr) check_global_operand(state, call.from, operand);
    const local_view* tensor = operand.local;
    if (tensor == nullptr) continue;
    if (!state.memory.contains(*tensor) || (state.memory.offset_of(*tensor) & (operand.alignment - 1)) != 0 ||
        operand.bytes.extent > tensor->bytes)
      report_bad_operand(state, call.from, operand);
    for (const access* result = call.accesses.data(); operand.overlap != overlap_rule::any && result != &operand;
         ++result) {
      if (result->local != nullptr && result->modifies() && result->extent().overlaps(operand.extent()))
        check_overlap(call.from, *result, operand);
    }
  }
}

// Checks the operands' alignment, bounds and overlap, and runs `body` between the observers. The body may touch no
// tensor's bytes but those of the accesses.
template <class Body>
void issue(core& state, const issued_call& call, Body body) {
  check_operands(state, call);
  if (!state.is_observed() || state.observe_before(call)) body();
  if (state.is_observed()) state.observe_after(call);
}

template <class Body>
void issue(core& state, const caller& from, pipe_id pipe, std::initializer_list<access> accesses, Body body) {
  issue(state, {from, pipe, accesses}, body);
}

// Steps of synchronisation, the kernel's own and those within a call.
inline void issue(core& state, const caller& from, const sync_event& event) {
  if (state.is_observed()) state.observe(from, event);
}

inline void order_pipes(core& state, const caller& from, pipe_id source, pipe_id target) {
  issue(state, from, pipes_ordered{{source, target}});
}

}  // namespace ulpgate
