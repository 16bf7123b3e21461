#include "validation/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/criteria/objections.h"
#include "validation/gate/changes.h"
#include "validation/gate/commands.h"
#include "validation/gate/coverage.h"
#include "validation/gate/findings.h"

namespace ulpgate {
namespace {

// A pass should not hide them.
std::string tolerated_findings(const verdict& result) {
  const auto waived = std::ranges::count_if(result.findings, &judged_finding::is_waived);
  const auto warnings = std::ranges::count_if(result.findings, [](const judged_finding& each) {
    return each.found.level == severity::warning && !each.is_waived();
  });
  return (warnings == 0 ? "" : "; " + counted(warnings, "warning")) +
         (waived == 0 ? "" : "; " + counted(waived, "waived finding"));
}

std::string headline_of(const results& run, const verdict& result, bool has_contract, bool has_baseline) {
  const cell_filter narrowing = run.narrowing();
  const std::string scope = narrowing.empty() ? "" : fmt::format(" of a partial run ({})", narrowing.options());
  const std::string cells = fmt::format("{}{} at {} depth", counted(run.cells.size(), "cell"), scope, run.depth);
  if (result.passed())
    return fmt::format("PASS: {}, within {}{}{}", cells,
                       has_contract            ? "the contract"
                       : run.cells.size() == 1 ? "its limit"
                                               : "their limits",
                       has_baseline ? " and equal to the baseline" : "; no baseline was compared",
                       tolerated_findings(result));
  return fmt::format("FAIL: {} among {}", counted(result.failures.size(), "failure"), cells);
}

void add(const cell& one, const objection& found, const std::string& depth, verdict& result) {
  result.failures.push_back({.key = one.key,
                             .cause = found.cause,
                             .input = found.input,
                             .remedy = found.remedy,
                             .command = reproduce_command(one, found.witness, depth)});
}

// An operator's smallest failing launch is quicker to repeat than its cell, and no baseline has it.
void reproduce_by_smallest_launch(const results& run, verdict& result) {
  for (const cell& one : run.cells) {
    const std::optional<failing_case>& smallest = one.record.value().smallest_failure;
    for (failure& each : result.failures) {
      if (smallest && !smallest->command.empty() && each.key == one.key && !each.against_baseline && !each.is_finding)
        each.command = smallest->command;
    }
  }
}

void check_launches(const cell& one, bool by_own_criterion, const std::string& depth, verdict& result) {
  const operator_record& record = one.record.value();
  std::vector<std::string> causes{record.fault, record.unsupported};
  std::ranges::copy(record.unwritten, std::back_inserter(causes));
  std::erase(causes, "");
  for (const std::string& cause : causes) add(one, {cause}, depth, result);
  if (!by_own_criterion) return;
  for (const objection& found : record.objections) add(one, found, depth, result);
}

void check_contract(const cell& one, const contract& limits, const std::string& depth, verdict& result) {
  const limit& allowed = result.limits.at(one.key);
  if (!allowed.states_accuracy()) {
    return add(one,
               {limits.file.empty() ? "it was measured for a contract; give that with --contract"
                                    : fmt::format("{} has no limit for this cell", limits.file.filename().string())},
               depth, result);
  }
  for (const objection& found : objections_to(one, allowed)) add(one, found, depth, result);
}

// An operator's command judges as well as measures, so it must name the files that judged it here.
void name_files(const contract& limits, const gate_options& options, verdict& result) {
  const auto name_in = [&](std::string& command) {
    for (const auto& [option, file] :
         {std::pair{" --contract ", limits.file}, {" --baseline ", options.baseline_file}}) {
      const std::string typed = option + shell_word(file.string());
      if (!file.empty() && !command.empty() && command.find(typed + " ") == std::string::npos) command += typed;
    }
  };
  for (failure& each : result.failures) name_in(each.command);
  for (judged_finding& each : result.findings) name_in(each.command);
}

}  // namespace

verdict gate(const results& run, const contract& limits, const baseline_entries* baseline,
             const gate_options& options) {
  verdict result;
  check_coverage(run, limits, options, result);
  check_findings(run, limits, result);
  for (const cell& one : run.cells) {
    limit& allowed = result.limits[one.key] = limits.limit_for(one);
    if (one.record) check_launches(one, limits.entries.empty() || options.with_own_criterion, run.depth, result);
    if (one.was_stopped()) continue;
    if (limits.entries.empty() && one.record && !one.record->criterion.empty()) {
      allowed = limit_of({});
      allowed.title = one.record->criterion;
    } else {
      check_contract(one, limits, run.depth, result);
    }
    if (options.require_full && one.can_be_exhaustive && !one.exhaustive) {
      add(one,
          {run.depth == "full" ? "it was sampled, although full depth was asked for"
                               : "it was sampled, and full depth would try every input"},
          "full", result);
    }
  }
  if (baseline != nullptr) check_baseline(run, *baseline, result);
  if (run.is_of_operator()) {
    name_files(limits, options, result);
    reproduce_by_smallest_launch(run, result);
  }
  result.headline = headline_of(run, result, !limits.entries.empty(), baseline != nullptr);
  return result;
}

}  // namespace ulpgate
