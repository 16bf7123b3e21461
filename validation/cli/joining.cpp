#include "validation/cli/joining.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/usage_error.h"

namespace ulpgate::cli {
namespace {

template <class T>
void append(std::vector<T>& all, const std::vector<T>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

// An empty list matches everything.
void widen(std::vector<std::string>& names, const std::vector<std::string>& more) {
  if (names.empty() || more.empty()) return names.clear();
  std::ranges::copy_if(more, std::back_inserter(names),
                       [&](const std::string& name) { return std::ranges::count(names, name) == 0; });
}

}  // namespace

void join(results& all, const results& more) {
  if (all.cells.empty()) return void(all = more);
  for (const cell& one : more.cells) {
    if (std::ranges::count(all.cells, one.key, &cell::key) != 0)
      throw usage_error("two directories both give the cell {}; measure them apart, or as cases with different names",
                        one.key.text());
  }
  append(all.cells, more.cells);
  append(all.unavailable, more.unavailable);
  std::ranges::copy_if(more.archs, std::back_inserter(all.archs), [&](const arch_entry& arch) {
    return std::ranges::count(all.archs, arch.id, &arch_entry::id) == 0;
  });
  std::ranges::sort(all.archs, {}, &arch_entry::id);
  for (const auto list : {&cell_filter::ops, &cell_filter::variants, &cell_filter::dtypes, &cell_filter::archs})
    widen(all.filter.*list, more.filter.*list);
}

verdict joined(const std::vector<verdict>& parts, const results& all_cells) {
  if (parts.size() == 1 && !parts[0].headline.empty()) return parts[0];
  verdict all;
  for (const verdict& part : parts) {
    append(all.failures, part.failures);
    append(all.findings, part.findings);
    append(all.changes, part.changes);
    append(all.notes, part.notes);
    all.limits.insert(part.limits.begin(), part.limits.end());
  }
  std::ranges::stable_partition(all.findings, &judged_finding::fails);
  const std::string cells = fmt::format("{} at {} depth", counted(all_cells.cells.size(), "cell"), all_cells.depth);
  // Each part says whether it was narrowed, and what it was compared with.
  for (const verdict& part : parts) {
    if (all.passed()) all.notes.push_back(fmt::format("{}: {}.", part.limits.begin()->first.op, part.headline));
  }
  all.headline = all.passed() ? "PASS: " + cells
                              : fmt::format("FAIL: {} among {}", counted(all.failures.size(), "failure"), cells);
  return all;
}

}  // namespace ulpgate::cli
