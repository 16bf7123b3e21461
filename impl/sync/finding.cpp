#include "impl/sync/finding.h"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <tuple>

namespace ulpgate {

const char* name_of(severity level) {
  switch (level) {
    case severity::note: return "note";
    case severity::warning: return "warning";
    case severity::error: break;
  }
  return "error";
}

source_call source_of(const caller& from) {
  const call_site site = located(from.site);
  return {from.name, site.file, site.line};
}

std::string short_text_of(const call_site& site) {
  const call_site known = located(site);
  return fmt::format("{}:{}", std::filesystem::path(known.file).filename().string(), known.line);
}

std::string text_of(const finding& found) {
  return fmt::format("{}{} ({}, block {}{})\n  {}",
                     found.at.file.empty() ? "" : fmt::format("{}:{}: ", found.at.file, found.at.line),
                     found.description, finding_kinds[found.kind].name, found.block,
                     found.count == 1 ? "" : fmt::format(", {} times", found.count), found.advice);
}

finding* finding_list::count(const finding_cause& cause, std::int64_t block, std::uint64_t times) {
  for (auto& [known, found] : entries_) {
    if (known.kind != cause.kind || known.level != cause.level || known.variant != cause.variant ||
        known.at.site != cause.at.site || known.other_site != cause.other_site)
      continue;
    found.count += times;
    if (block >= found.block) return nullptr;
    found.block = block;
    return &found;
  }
  return &entries_
              .emplace_back(cause, finding{.kind = cause.kind,
                                           .level = cause.level,
                                           .at = source_of(cause.at),
                                           .block = block,
                                           .count = times})
              .second;
}

void finding_list::merge(const finding_list& other, const std::string& context) {
  for (const auto& [cause, found] : other.entries_) {
    finding* own = count(cause, found.block, found.count);
    if (own == nullptr) continue;
    const std::uint64_t total = own->count;
    *own = found;
    own->count = total;
    own->description += context;
  }
}

std::vector<finding> finding_list::sorted() const {
  std::vector<finding> all;
  for (const auto& entry : entries_) all.push_back(entry.second);
  std::ranges::sort(all, {}, [](const finding& each) {
    return std::tuple<int, const std::string&, int, finding_kind, const std::string&>(
        -static_cast<int>(each.level), each.at.file, each.at.line, each.kind, each.description);
  });
  return all;
}

}  // namespace ulpgate
