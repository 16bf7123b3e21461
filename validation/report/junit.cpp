// One test case per cell, and one for the run as a whole.
#include <fmt/format.h>

#include "validation/report/finding_text.h"
#include "validation/report/report.h"
#include "validation/report/xml.h"

namespace ulpgate {

std::string junit_xml(const results& run, const verdict& judged) {
  std::map<std::optional<cell_key>, std::vector<const failure*>> cases{{std::nullopt, {}}};
  for (const cell& one : run.cells) cases[one.key];
  for (const failure& each : judged.failures) cases[each.key].push_back(&each);
  const auto failed = std::ranges::count_if(cases, [](const auto& entry) { return !entry.second.empty(); });

  pugi::xml_document document;
  const auto totals = [&](pugi::xml_node parent, const char* name) {
    return add_element(parent, name,
                       {{"name", "ulpgate"},
                        {"tests", fmt::to_string(cases.size())},
                        {"failures", fmt::to_string(failed)},
                        {"errors", "0"}});
  };
  const pugi::xml_node suite = totals(totals(document, "testsuites"), "testsuite");
  for (const auto& [key, failures] : cases) {
    const pugi::xml_node test = add_element(
        suite, "testcase",
        {{"classname", key ? "ulpgate." + key->arch : "ulpgate"}, {"name", key ? key->text() : "coverage"}});
    std::string details;
    std::string tolerated;
    for (const judged_finding& each : judged.findings) {
      if (key && std::ranges::count(each.cells, *key) != 0) (each.fails() ? details : tolerated) += plain_text_of(each);
    }
    for (const failure* each : failures) {
      if (!each->is_finding) details += fmt::format("{}\n{}\n{}\n", each->cause, each->input, each->command);
    }
    if (!failures.empty()) add_element(test, "failure", {{"message", failures.front()->cause}}, details);
    if (!tolerated.empty()) add_element(test, "system-out", {}, tolerated);
  }
  return xml_of(document);
}

}  // namespace ulpgate
