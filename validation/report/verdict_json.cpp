#include "validation/files/cell_json.h"
#include "validation/report/report.h"

namespace ulpgate {

std::string verdict_json(const verdict& judged) {
  json document{{"passed", judged.passed()},
                {"headline", judged.headline},
                {"failures", json::array()},
                {"findings", json::array()},
                {"changes", json::array()}};
  for (const failure& each : judged.failures) {
    document["failures"].push_back({{"cell", each.key ? json_of(*each.key) : json()},
                                    {"cause", each.cause},
                                    {"input", each.input},
                                    {"remedy", each.remedy},
                                    {"command", each.command}});
  }
  for (const judged_finding& each : judged.findings) {
    json& entry = document["findings"].emplace_back(json_of(each.found));
    for (const cell_key& key : each.cells) entry["cells"].push_back(json_of(key));
    if (!each.auto_sync.empty()) entry["auto_sync"] = each.auto_sync;
    entry["waived"] = each.is_waived() ? json(each.waived_because) : json();
  }
  for (const change& each : judged.changes)
    document["changes"].push_back({{"cell", json_of(each.key)}, {"kind", name_of(each.kind)}, {"text", each.text}});
  return dump_by_lines(document);
}

}  // namespace ulpgate
