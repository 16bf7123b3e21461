#include "validation/report/finding_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "validation/common/text.h"

namespace ulpgate {
namespace {

std::string call_text(const source_call& call) {
  if (call.file.empty()) return call.function;
  return fmt::format("{}:{}{}{}", call.file, call.line, call.function.empty() ? "" : ", ", call.function);
}

}  // namespace

finding_text words_for(const judged_finding& each) {
  const finding& found = each.found;
  std::vector<std::string> others;
  std::ranges::transform(std::span(each.cells).subspan(1), std::back_inserter(others), &cell_key::text);
  finding_text words{
      .title = fmt::format("{}: {} in {}", each.is_waived() ? "waived" : name_of(found.level),
                           finding_kinds[found.kind].name, each.cells.front().text()),
      .description = found.description,
      .facts = {{"at", call_text(found.at)},
                {"other", found.other ? call_text(*found.other) : ""},
                {"seen", fmt::format("{}, first in block {}, on architecture {}", counted(found.count, "time"),
                                     found.block, each.cells.front().arch)},
                {"auto-sync", each.auto_sync},
                {"also in", fmt::to_string(fmt::join(others, ", "))},
                {"reason", each.waived_because}},
      .advice = found.advice,
      .waiver_table = each.waiver_table,
      .command = each.fails() ? each.command : ""};
  std::erase_if(words.facts, [](const auto& fact) { return fact.second.empty(); });
  return words;
}

std::string plain_text_of(const judged_finding& each) {
  finding_text words = words_for(each);
  words.facts.insert(words.facts.end(), {{"advice", words.advice}, {"reproduce", words.command}});
  std::string text = fmt::format("{}\n  {}\n", words.title, words.description);
  for (const auto& [label, value] : words.facts) {
    if (!value.empty()) text += fmt::format("  {:<10} {}\n", label + ":", value);
  }
  if (words.waiver_table.empty()) return text;
  return fmt::format("{}  {}\n    {}\n", text, waiver_invitation,
                     boost::replace_all_copy(words.waiver_table, "\n", "\n    "));
}

}  // namespace ulpgate
