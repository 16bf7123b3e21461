#include "validation/gate/changes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "validation/gate/commands.h"

namespace ulpgate {
namespace {

std::optional<change> compare(const cell& one, const baseline_entry& before) {
  const baseline_entry now = baseline_entry_of(one);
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
const std::optional<element>& witness_of_change(const cell& one, const baseline_entry& before) {
  for (const outcome kind : counted_outcomes) {
    if (before.counts[kind] == 0 && one.measured.counts[kind] != 0 && kind != outcome::misrounded)
      return one.measured.first[kind];
  }
  return one.measured.worst;
}

std::string only_in(const std::vector<std::string>& options, const std::vector<std::string>& others) {
  std::vector<std::string> own;
  std::ranges::copy_if(options, std::back_inserter(own),
                       [&](const std::string& each) { return std::ranges::count(others, each) == 0; });
  return fmt::to_string(fmt::join(own, " "));
}

// Why an operator's figures cannot be compared with the baseline's, or empty.
std::string other_setup(const cell& one, const baseline_entry& before) {
  if (!one.record) return "";
  if (!before.setup || !one.record->setup) {
    if (before.count == one.measured.count) return "";
    return fmt::format("its inputs or options differ from the baseline's: it has {}, and the baseline {}",
                       counted(one.measured.count, "result"), grouped(before.count));
  }
  const operator_setup& now = *one.record->setup;
  const std::string added = only_in(now.options, before.setup->options);
  const std::string dropped = only_in(before.setup->options, now.options);
  if (!added.empty() || !dropped.empty()) {
    return fmt::format("its options differ from the baseline's: {}{}{}", added.empty() ? "" : "it has " + added,
                       added.empty() || dropped.empty() ? "" : ", and ",
                       dropped.empty() ? "" : "the baseline has " + dropped);
  }
  return now.inputs_digest == before.setup->inputs_digest ? ""
                                                          : "its inputs or golden values differ from the baseline's";
}

void check_cell(const cell& one, const baseline_entry& before, const std::string& depth, verdict& result) {
  const std::optional<change> changed = compare(one, before);
  if (!changed) return;
  if (const std::string cause = other_setup(one, before); !cause.empty()) {
    result.changes.push_back({one.key, change_kind::other_inputs, cause});
    result.failures.push_back({.key = one.key,
                               .cause = cause + ", so the results cannot be compared",
                               .remedy = "ulpgate accept, if this setup is the one that you want",
                               .command = run_command(one, depth),
                               .against_baseline = true});
    return;
  }
  const std::optional<element>& witness = witness_of_change(one, before);
  result.changes.push_back(*changed);
  result.failures.push_back(
      {.key = one.key,
       .cause =
           "changed against the baseline: " + changed->text +
           (one.record && !before.setup ? "; it does not record its inputs and options, which may differ too" : ""),
       .input = witness ? describe(one, *witness) : "",
       .command = reproduce_command(one, witness, depth),
       .against_baseline = true});
}

}  // namespace

void check_baseline(const results& run, const baseline_entries& baseline, verdict& result) {
  std::set<cell_key> measured;
  for (const cell& one : run.cells) {
    measured.insert(one.key);
    if (one.was_stopped()) continue;
    if (const auto accepted = baseline.find(one.key); accepted != baseline.end()) {
      check_cell(one, accepted->second, run.depth, result);
      continue;
    }
    result.changes.push_back({one.key, change_kind::added, fmt::format("max_ulp {}", one.measured.max_ulp())});
    result.failures.push_back({.key = one.key,
                               .cause = fmt::format("the baseline has no {}-depth entry for this cell", run.depth),
                               .command = run_command(one, run.depth),
                               .against_baseline = true});
  }
  for (const auto& [key, accepted] : baseline) {
    // A filtered run that may not pass as partial has failed already, once, for all that it left out.
    if (measured.contains(key) || !run.filter.matches(key)) continue;
    result.changes.push_back({key, change_kind::removed, "not measured"});
    result.failures.push_back({.key = key,
                               .cause = "missing: the baseline has this cell and the results do not",
                               .command = run.is_of_operator() ? "" : run_command({.key = key}, run.depth),
                               .against_baseline = true});
  }
}

}  // namespace ulpgate
