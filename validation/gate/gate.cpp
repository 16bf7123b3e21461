#include "validation/gate/gate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "validation/report/text.h"
#include "validation/suite/suite.h"

namespace ulpgate {
namespace {

std::string input_of(const cell& one, const std::optional<element>& found) {
  return found ? describe(one, *found) : "";
}

std::optional<change> compare(const cell& one, const pin& before) {
  const pin now = pin_of(one);
  std::vector<std::string> parts;
  std::optional<bool> worse;
  const auto note = [&](std::string_view what, auto earlier, auto later) {
    if (earlier == later) return;
    parts.push_back(fmt::format("{} {} -> {}", what, earlier, later));
    worse = worse.value_or(false) || later > earlier;
  };
  note("max_ulp", before.max_ulp, now.max_ulp);
  note("max_scaled_ulp", before.max_scaled_ulp, now.max_scaled_ulp);
  for (const outcome kind : counted_outcomes) note(name_of(kind), before.counts[kind], now.counts[kind]);
  if (before.count != now.count) parts.push_back(fmt::format("count {} -> {}", before.count, now.count));
  if (before.digest != now.digest) parts.push_back(fmt::format("digest {:016x} -> {:016x}", before.digest, now.digest));
  if (parts.empty()) return {};
  return change{one.key,
                !worse   ? change_kind::other_bits
                : *worse ? change_kind::worse
                         : change_kind::better,
                fmt::to_string(fmt::join(parts, ", "))};
}

// The first input of an outcome that has appeared, or else the worst.
const std::optional<element>& witness_of_change(const cell& one, const pin& before) {
  for (const outcome kind : counted_outcomes) {
    if (before.counts[kind] == 0 && one.measured.counts[kind] != 0 && kind != outcome::misrounded)
      return one.measured.first[kind];
  }
  return one.measured.worst;
}

void check_baseline(const results& run, const pin_map& baseline, verdict& result) {
  std::set<cell_key> measured;
  for (const cell& one : run.cells) {
    measured.insert(one.key);
    if (one.was_stopped()) continue;
    const auto pinned = baseline.find(one.key);
    if (pinned == baseline.end()) {
      result.changes.push_back({one.key, change_kind::added, fmt::format("max_ulp {}", one.measured.max_ulp())});
      result.failures.push_back({one.key, fmt::format("the baseline has no {}-depth entry for this cell", run.depth),
                                 "", run_command(one, run.depth), true});
    } else if (const auto changed = compare(one, pinned->second)) {
      result.changes.push_back(*changed);
      const std::optional<element>& witness = witness_of_change(one, pinned->second);
      result.failures.push_back({one.key, "changed against the baseline: " + changed->text, input_of(one, witness),
                                 reproduce_command(one, witness, run.depth), true});
    }
  }
  for (const auto& [key, pinned] : baseline) {
    // A filtered run that may not pass as partial has failed already, once, for all that it left out.
    if (measured.contains(key) || !run.filter.matches(key)) continue;
    result.changes.push_back({key, change_kind::removed, "not measured"});
    result.failures.push_back({key, "missing: the baseline has this cell and the results do not", "",
                               run.is_of_operator() ? "" : run_command({.key = key}, run.depth), true});
  }
}

void check_coverage(const results& run, const contract& limits, const gate_options& options, verdict& result) {
  const cell_filter narrowing = run.narrowing();
  if (!narrowing.empty() && !options.partial) {
    result.failures.push_back(
        {{},
         fmt::format("the run was filtered by {}, so the other cells are missing; --partial gates a part",
                     narrowing.options()),
         "",
         run.is_of_operator() ? "" : "ulpgate run --depth " + run.depth});
  }
  for (const contract_entry& entry : limits.entries) {
    // A part may leave out a limit's cells, but a misspelt limit must not pass for one that was left out.
    const auto falls_under = [&](const auto& one) { return entry.matches(one.key); };
    if (std::ranges::any_of(run.cells, falls_under)) continue;
    if (run.is_of_operator()) {
      // The contract may also be for other operators and attributes.
      const contract_entry names{{.ops = entry.patterns.ops, .variants = entry.patterns.variants}};
      if (!narrowing.empty() ||
          std::ranges::none_of(run.cells, [&](const cell& one) { return names.matches(one.key); }))
        continue;
    } else if (!narrowing.empty() && std::ranges::any_of(all_plans(), falls_under)) {
      continue;
    }
    result.failures.push_back({{},
                               fmt::format("missing: no cell falls under the limit at {}:{} ({})",
                                           limits.file.filename().string(), entry.line, entry.patterns.options())});
  }
}

std::string headline_of(const results& run, const verdict& result, bool has_contract, bool has_baseline) {
  const cell_filter narrowing = run.narrowing();
  const std::string scope = narrowing.empty() ? "" : fmt::format(" of a partial run ({})", narrowing.options());
  const std::string cells = fmt::format("{}{} at {} depth", counted(run.cells.size(), "cell"), scope, run.depth);
  if (result.passed())
    return fmt::format("PASS: {}, within {}{}", cells,
                       has_contract            ? "the contract"
                       : run.cells.size() == 1 ? "its limit"
                                               : "their limits",
                       has_baseline ? " and equal to the baseline" : "; no baseline was compared");
  return fmt::format("FAIL: {} among {}", counted(result.failures.size(), "failure"), cells);
}

void check_launches(const cell& one, bool by_own_criterion, const std::string& depth, verdict& result) {
  const operator_record& record = one.record.value();
  std::vector<std::string> causes{record.fault, record.unsupported};
  std::ranges::copy(record.unwritten, std::back_inserter(causes));
  if (by_own_criterion) std::ranges::copy(record.objections, std::back_inserter(causes));
  std::erase(causes, "");
  for (const std::string& cause : causes) result.failures.push_back({one.key, cause, "", run_command(one, depth)});
}

void check_contract(const cell& one, const contract& limits, const std::string& depth, verdict& result) {
  const limit& allowed = result.limits.at(one.key);
  if (!allowed.states_accuracy()) {
    const std::string cause = limits.entries.empty()
                                  ? "it was measured for a contract; give that with --contract"
                                  : fmt::format("{} has no limit for this cell", limits.file.filename().string());
    result.failures.push_back({one.key, cause, "", run_command(one, depth)});
    return;
  }
  for (failure& breach : breaches(one, allowed)) {
    breach.command = reproduce_command(one, breach.witness, depth);
    result.failures.push_back(std::move(breach));
  }
}

}  // namespace

std::vector<failure> breaches(const cell& one, const limit& allowed) {
  const measurement& measured = one.measured;
  std::vector<failure> found;
  const auto add = [&](std::string cause, const std::optional<element>& witness) {
    found.push_back({one.key, std::move(cause), input_of(one, witness), {}, false, witness});
  };
  if (measured.scored() == 0) add("nothing was scored: no result has a finite error", {});
  if (allowed.max_ulp && measured.max_ulp() > *allowed.max_ulp) {
    add(fmt::format("max_ulp {:.7g} exceeds the limit of {}", measured.max_ulp(), *allowed.max_ulp), measured.worst);
  }
  if (allowed.max_scaled_ulp && !measured.worst_scaled && measured.scored() != 0)
    add("the limit is in ULPs of a scale, and the cell has no scale", {});
  if (allowed.max_scaled_ulp && measured.max_scaled_ulp() > *allowed.max_scaled_ulp) {
    add(fmt::format("max_scaled_ulp {:.7g} exceeds the limit of {}", measured.max_scaled_ulp(),
                    *allowed.max_scaled_ulp),
        measured.worst_scaled);
  }
  for (const outcome kind : counted_outcomes) {
    if (measured.counts[kind] <= allowed.allowed(kind)) continue;
    add(fmt::format("{} is {}, and the limit is {}", name_of(kind), measured.counts[kind], allowed.allowed(kind)),
        measured.first[kind]);
  }
  return found;
}

verdict gate(const results& run, const contract& limits, const pin_map* baseline, const gate_options& options) {
  verdict result;
  check_coverage(run, limits, options, result);
  for (const cell& one : run.cells) {
    const limit of_model = limits.limit_of(one.key);
    limit& allowed = result.limits[one.key] = one.grade == evidence::captured ? of_model.for_device() : of_model;
    if (one.record) check_launches(one, limits.entries.empty() || options.with_own_criterion, run.depth, result);
    if (one.was_stopped()) continue;
    if (limits.entries.empty() && one.record && !one.record->criterion.empty()) {
      allowed.title = one.record->criterion;
      allowed.counts.values.fill(any_count);
    } else {
      check_contract(one, limits, run.depth, result);
    }
    if (options.require_full && one.can_be_exhaustive && !one.exhaustive) {
      result.failures.push_back(
          {one.key, "it was sampled, and full depth would try every input", "", run_command(one, "full")});
    }
  }
  if (baseline != nullptr) check_baseline(run, *baseline, result);
  result.headline = headline_of(run, result, !limits.entries.empty(), baseline != nullptr);
  return result;
}

}  // namespace ulpgate
