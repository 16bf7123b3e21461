#include "validation/gate/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/gate/commands.h"

namespace ulpgate {
namespace {

bool is_same_line(const source_call& a, const source_call& b) { return a.file == b.file && a.line == b.line; }

// The bytes in a description differ from type to type, so it counts only where there is no line to go by.
bool has_same_cause(const judged_finding& a, const judged_finding& b) {
  const finding& x = a.found;
  const finding& y = b.found;
  return x.kind == y.kind && x.level == y.level && is_same_line(x.at, y.at) &&
         is_same_line(x.other.value_or(source_call{}), y.other.value_or(source_call{})) && x.advice == y.advice &&
         (!x.at.file.empty() || x.description == y.description) && a.auto_sync == b.auto_sync &&
         a.waived_because == b.waived_because;
}

judged_finding judged(const cell& one, const finding& found, const contract& limits, const std::string& depth) {
  const auto waived =
      std::ranges::find_if(limits.waivers, [&](const waiver& each) { return each.waives(one.key, found); });
  return {.found = found,
          .cells = {one.key},
          .auto_sync = found.kind == finding_kind::pipe_race ? one.record.value().auto_sync : "",
          .waived_because = waived != limits.waivers.end() ? waived->reason : "",
          .command = run_command(one, depth)};
}

std::string names_in(const std::vector<cell_key>& cells, std::string cell_key::*part) {
  std::vector<std::string> names;
  for (const cell_key& key : cells) {
    if (std::ranges::count(names, in_quotes(key.*part)) == 0) names.push_back(in_quotes(key.*part));
  }
  return names.size() == 1 ? names[0] : fmt::format("[{}]", fmt::join(names, ", "));
}

// It names its cells, so that even a filtered run can tell when it is no longer needed.
std::string waiver_for(const judged_finding& each) {
  const std::string place = place_of(each.found.at);
  const bool has_variants =
      std::ranges::any_of(each.cells, [](const cell_key& key) { return key.variant != cell_key{}.variant; });
  return fmt::format("[[waiver]]\nop = {}\n{}dtype = {}\narch = {}\nkind = {}\n{}reason = {}",
                     names_in(each.cells, &cell_key::op),
                     has_variants ? "variant = " + names_in(each.cells, &cell_key::variant) + "\n" : "",
                     names_in(each.cells, &cell_key::dtype), names_in(each.cells, &cell_key::arch),
                     in_quotes(finding_kinds[each.found.kind].name),
                     place.empty() ? "" : "at = " + in_quotes(place) + "\n", in_quotes("Say why this does no harm."));
}

void add_failures(judged_finding& each, verdict& result) {
  each.waiver_table = waiver_for(each);
  const std::string place = place_of(each.found.at);
  for (const cell_key& key : each.cells) {
    result.failures.push_back(
        {.key = key,
         .cause = fmt::format("{}{}{}", finding_kinds[each.found.kind].name, place.empty() ? "" : " at ", place),
         .remedy = each.waiver_table,
         .command = each.command,
         .is_finding = true});
  }
}

// Whether the run had every chance to meet the waiver's finding. A contract may also be for other operators and
// attributes, a filter may leave out the types or chips that have it, and a kernel may stop before it.
bool was_put_to_the_test(const waiver& stated, const results& run) {
  const auto keeps_all = [](const std::vector<std::string>& filter, const std::vector<std::string>& named) {
    const auto is_kept = [&](const std::string& name) { return std::ranges::count(filter, name) != 0; };
    return filter.empty() || (!named.empty() && std::ranges::all_of(named, is_kept));
  };
  const cell_filter& patterns = stated.patterns;
  const auto is_named = [&](const cell& one) {
    return falls_under(one.key, {.ops = patterns.ops, .variants = patterns.variants});
  };
  const auto was_cut_short = [&](const cell& one) { return one.was_stopped() && falls_under(one.key, patterns); };
  return keeps_all(run.filter.dtypes, patterns.dtypes) && keeps_all(run.filter.archs, patterns.archs) &&
         std::ranges::any_of(run.cells, is_named) && std::ranges::none_of(run.cells, was_cut_short);
}

bool is_used(const waiver& stated, const results& run) {
  return std::ranges::any_of(run.cells, [&](const cell& one) {
    return std::ranges::any_of(one.record.value().findings,
                               [&](const finding& found) { return stated.waives(one.key, found); });
  });
}

void check_waivers(const results& run, const contract& limits, verdict& result) {
  std::vector<std::string> untested;
  for (const waiver& each : limits.waivers) {
    if (is_used(each, run)) continue;
    if (!was_put_to_the_test(each, run)) {
      untested.push_back(each.origin);
      continue;
    }
    result.failures.push_back({.cause = fmt::format("the waiver at {} is unused: no cell under it ({}) has a {} {}",
                                                    each.origin, each.patterns.options(), finding_kinds[each.kind].name,
                                                    each.at.empty() ? "without a line" : "at " + each.at),
                               .remedy = "remove the waiver, or correct its 'at' if the line has moved"});
  }
  constexpr std::size_t most_listed = 5;
  if (untested.empty()) return;
  result.notes.push_back(fmt::format("{} met no finding here, and may be for other runs: {}{}.",
                                     counted(untested.size(), "waiver"),
                                     fmt::join(std::span(untested).first(std::min(untested.size(), most_listed)), ", "),
                                     untested.size() > most_listed ? " and more" : ""));
}

}  // namespace

void check_findings(const results& run, const contract& limits, verdict& result) {
  if (!run.is_of_operator()) return;
  std::vector<judged_finding>& all = result.findings;
  for (const cell& one : run.cells) {
    for (const finding& found : one.record.value().findings) {
      judged_finding next = judged(one, found, limits, run.depth);
      const auto known = std::ranges::find_if(
          all, [&](const judged_finding& each) { return each.cells.back() != one.key && has_same_cause(each, next); });
      known != all.end() ? known->cells.push_back(one.key) : all.push_back(std::move(next));
    }
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const judged_finding& each) { return std::pair(!each.is_waived(), each.found.level); });
  for (judged_finding& each : all) {
    if (each.fails()) add_failures(each, result);
  }
  check_waivers(run, limits, result);
}

}  // namespace ulpgate
