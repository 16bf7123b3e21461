// index.html: the page of page/, with the results inside it as data. The script renders them as text nodes only.
#include <fmt/format.h>

#include "page_sources.h"
#include "validation/files/json.h"
#include "validation/gate/commands.h"
#include "validation/report/finding_text.h"
#include "validation/report/report.h"
#include "validation/report/text.h"
#include "validation/score/encoding.h"

namespace ulpgate {
namespace {

// Limits repeat from cell to cell, so each is stored once.
class shared_values {
 public:
  std::size_t position_of(const json& value) {
    const auto [entry, added] = positions_.emplace(value.dump(), list.size());
    if (added) list.push_back(value);
    return entry->second;
  }
  json list = json::array();

 private:
  std::map<std::string, std::size_t> positions_;
};

json example_of(const cell& one, std::string_view title, const element& found) {
  const std::string error = found.error ? fmt::format("{:.7g}", found.error->value())
                                        : std::string(found.kind == outcome::right ? "" : name_of(found.kind));
  return {title, inputs_text(one, found), value_text(one.result, found.result), found.exact, error};
}

json limit_json(const limit& allowed) {
  json counts = json::array();
  for (const outcome kind : counted_outcomes)
    counts.push_back(allowed.allowed(kind) == any_count ? "any" : grouped(allowed.allowed(kind)));
  return {{"text", allowed.text()}, {"counts", counts}, {"reasons", allowed.reasons}};
}

json cell_json(const cell& one, const results& run) {
  const measurement& measured = one.measured;
  const json stored = json_of(one, false);
  json object = json_of(one.key);
  for (const char* name :
       {"evidence", "coverage", "count", "digest", "mean_ulp", "histogram", "binades", "traits", "reference"})
    object[name] = stored[name];
  object["error"] = headline_error(one);
  object["shown"] = headline_text(one);
  if (one.was_stopped() && measured.count == 0) object["stopped"] = true;
  if (const std::string spread = spread_text(one); !spread.empty()) object["spread"] = spread;
  if (measured.scored() != 0) object["max"] = max_ulp_text(measured);
  if (!summarise(measured, one.result).corner.empty()) object["regions"] = accuracy_text(one);
  if (measured.worst_scaled) object["scaled"] = fmt::format("{:.7g}", measured.max_scaled_ulp());
  object["bias"] = is_integer(one.input_type(0)) ? 0 : format_of(one.input_type(0)).max_exponent;
  for (const outcome kind : counted_outcomes) object["counts"].push_back(measured.counts[kind]);

  json& examples = object["examples"] = json::array();
  if (measured.worst && measured.max_ulp() != 0) examples.push_back(example_of(one, "largest error", *measured.worst));
  if (measured.worst_scaled) examples.push_back(example_of(one, "largest against the scale", *measured.worst_scaled));
  for (const outcome kind : counted_outcomes) {
    if (const auto& first = measured.first[kind])
      examples.push_back(example_of(one, fmt::format("{}, first case", name_of(kind)), *first));
  }
  for (const element& hazard : one.hazards) object["hazards"].push_back(example_of(one, hazard.note, hazard));
  object["commands"] = {run_command(one, run.depth)};
  if (measured.max_ulp() != 0 && !one.record)
    object["commands"].push_back(reproduce_command(one, measured.worst, run.depth));
  return object;
}

json finding_json(const judged_finding& each) {
  const finding_text words = words_for(each);
  json object{{"title", words.title},         {"description", words.description}, {"advice", words.advice},
              {"waiver", words.waiver_table}, {"command", words.command},         {"fails", each.fails()}};
  for (const auto& [label, value] : words.facts) object["facts"].push_back(json::array({label, value}));
  for (const cell_key& key : each.cells) object["cells"].push_back(json_of(key));
  return object;
}

json page_data(const results& run, const verdict& judged) {
  json data{{"headline", judged.headline}, {"passed", judged.passed()}, {"depth", run.depth}, {"version", run.version}};
  data["ops"] = distinct(run, &cell_key::op);
  data["dtypes"] = distinct(run, &cell_key::dtype);
  for (const char* list : {"archs", "unavailable", "failures", "findings", "cells"}) data[list] = json::array();
  for (const std::string& id : distinct(run, &cell_key::arch)) {
    const auto entry = std::ranges::find(run.archs, id, &arch_entry::id);
    const arch_entry known = entry != run.archs.end() ? *entry : arch_entry{id};
    data["archs"].push_back(
        {{"id", id}, {"product", known.product}, {"stand_in", known.stand_in}, {"highlights", highlights(run, id)}});
  }
  for (const auto& [op, arch, dtypes, reason] : run.unavailable)
    data["unavailable"].push_back({{"op", op}, {"arch", arch}, {"dtypes", dtypes}, {"reason", reason}});
  for (const failure& each : judged.failures) {
    data["failures"].push_back(
        {{"key", each.key ? json_of(*each.key) : json()}, {"cause", each.cause}, {"input", each.input}});
  }
  for (const judged_finding& each : judged.findings) data["findings"].push_back(finding_json(each));
  data["waiver_invitation"] = waiver_invitation;
  for (const evidence grade :
       {evidence::specified, evidence::captured, evidence::matched, evidence::bounded, evidence::assumed}) {
    data["grades"][std::string(name_of(grade))] = meaning_of(grade);
  }
  for (const auto& [name, title, explanation] : all_trait_rows())
    data["traits"][std::string(name)] = {title, explanation};
  for (const outcome kind : counted_outcomes) data["outcomes"].push_back(name_of(kind));

  shared_values limits;
  for (const cell& one : run.cells)
    data["cells"].emplace_back(cell_json(one, run))["limit"] =
        limits.position_of(limit_json(judged.limits.at(one.key)));
  data["limits"] = std::move(limits.list);
  return data;
}

}  // namespace

std::string html_page(const results& run, const verdict& judged) {
  // Without a '<', nothing in the data can end its element.
  std::string data;
  for (const char letter : page_data(run, judged).dump(-1, ' ', false, json::error_handler_t::replace)) {
    letter == '<' ? data.append("\\u003c") : data.append(1, letter);
  }
  return fmt::format(fmt::runtime(page_html), fmt::arg("style", page_css), fmt::arg("data", data),
                     fmt::arg("script", page_js));
}

}  // namespace ulpgate
