#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/report/report.h"

namespace ulpgate {
namespace {

std::string ranks_text(const std::set<std::uint64_t>& ranks) {
  if (ranks.size() > 2 && *ranks.rbegin() - *ranks.begin() + 1 == ranks.size())
    return fmt::format("ranks {} to {}", *ranks.begin(), *ranks.rbegin());
  return fmt::format("rank{} {}", ranks.size() == 1 ? "" : "s", fmt::join(ranks, ", "));
}

}  // namespace

std::vector<std::string> coverage_lines(const results& run, const std::optional<std::string>& arch) {
  std::optional<coverage> all;
  std::set<std::uint64_t> keys_run;
  std::set<std::uint64_t> keys_never_run;
  for (const cell& one : run.cells) {
    const operator_record& record = one.record.value();
    if (one.key.arch != arch.value_or(one.key.arch) || !record.covered || record.covered->ranks.empty()) continue;
    const coverage& own = *record.covered;
    if (!all) all = own;
    std::erase_if(all->ranks, [&](std::uint64_t rank) { return !own.ranks.contains(rank); });
    all->cores.insert(own.cores.begin(), own.cores.end());
    all->most_elements = std::min(all->most_elements, own.most_elements);
    all->has_broadcasts = all->has_broadcasts && own.has_broadcasts;
    all->has_special_values = all->has_special_values && own.has_special_values;
    for (const std::string& what : own.left_out) all->leave_out(what);
    keys_run.insert(record.keys_run.begin(), record.keys_run.end());
    keys_never_run.insert(record.keys_never_run.begin(), record.keys_never_run.end());
  }
  if (!all) return {};
  std::vector<std::string> covered{ranks_text(all->ranks), "up to " + counted(all->most_elements, "element"),
                                   fmt::format("--cores {}", fmt::join(all->cores, ",")),
                                   counted(keys_run.size(), "tiling key")};
  if (all->has_broadcasts) covered.emplace_back("broadcasts");
  if (all->has_special_values) covered.emplace_back("special values");
  if (!keys_never_run.empty()) all->leave_out(counted(keys_never_run.size(), "tiling key"));
  return {fmt::format("Covered: {}.", fmt::join(covered, "; ")),
          fmt::format("Not covered: {}.", fmt::join(all->left_out, "; "))};
}

}  // namespace ulpgate
