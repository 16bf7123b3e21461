#include "validation/gate/baseline.h"

#include "validation/files/cell_json.h"
#include "validation/score/encoding.h"

namespace ulpgate {
namespace {

// Counts of zero are left out.
json quick_entry(const cell& one) {
  const json whole = json_of(one, false);
  json slim = json_of(one.key);
  for (const char* name : {"count", "digest", "max_ulp", "max_scaled_ulp", "worst_inputs"}) {
    if (whole.contains(name) && !(one.is_series && whole[name].is_array())) slim[name] = whole[name];
  }
  for (const outcome kind : counted_outcomes) {
    if (one.measured.counts[kind] != 0) slim[std::string(name_of(kind))] = one.measured.counts[kind];
  }
  if (one.record && one.record->setup) slim["operator"]["setup"] = json_of(*one.record->setup);
  return slim;
}

baseline_entry entry_from(const json& object) {
  baseline_entry read{count_field(object, "count"), hex_value(field(object, "digest")), error_field(object, "max_ulp")};
  if (object.contains("max_scaled_ulp")) read.max_scaled_ulp = error_field(object, "max_scaled_ulp");
  for (const outcome kind : counted_outcomes) {
    const std::string name(name_of(kind));
    if (object.contains(name)) read.counts[kind] = count_field(object, name.c_str());
  }
  read.worst_inputs = object.value("worst_inputs", std::vector<std::string>());
  if (object.contains("operator") && object["operator"].contains("setup"))
    read.setup = setup_from(object["operator"]["setup"]);
  return read;
}

json entries_of(const json& document, const std::string& depth) {
  check_format(document);
  const char* list = text_field(document, "depth") == depth           ? "cells"
                     : depth == "quick" && document.contains("quick") ? "quick"
                                                                      : nullptr;
  return list != nullptr ? list_field(document, list) : json::array();
}

}  // namespace

baseline_entry baseline_entry_of(const cell& one) {
  const measurement& measured = one.measured;
  baseline_entry accepted{measured.count, measured.digest, measured.max_ulp(), measured.max_scaled_ulp(),
                          measured.counts};
  for (std::size_t at = 0; measured.worst && at < measured.worst->inputs.size(); ++at) {
    accepted.worst_inputs.push_back(hex_of(one.input_type(at), measured.worst->inputs[at]));
  }
  return accepted;
}

baseline_entries read_baseline(const std::filesystem::path& file, const std::string& depth) {
  baseline_entries entries;
  read_json_file(file, "baseline", [&](const json& document) {
    for (const json& object : entries_of(document, depth)) {
      if (!entries.emplace(key_from(object), entry_from(object)).second)
        throw usage_error("{} appears twice", key_from(object).text());
    }
  });
  return entries;
}

std::string updated_baseline(const std::filesystem::path& file, const results& run) {
  json document = json_of(results{.version = run.version, .depth = "full"}, false);
  json lists[] = {json::array(), json::array()};  // Quick, then full.
  if (std::filesystem::exists(file)) {
    read_json_file(file, "baseline", [&](const json& old) {
      lists[0] = entries_of(old, "quick");
      lists[1] = entries_of(old, "full");
      for (const json& list : lists) {
        for (const json& object : list) key_from(object);
      }
      if (text_field(old, "depth") == "full") document = old;
    });
  }
  const bool full = run.depth == "full";
  if (full && (run.filter.empty() || lists[1].empty())) document = json_of(run, false);
  document["source"] = "";  // It changes with every commit, and the baseline should not.

  std::map<cell_key, json> fresh;
  for (const cell& one : run.cells) fresh[one.key] = full ? json_of(one, false) : quick_entry(one);
  json merged = json::array();
  const auto take = [&](const cell_key& key) {
    if (auto entry = fresh.extract(key)) merged.push_back(std::move(entry.mapped()));
  };
  for (json& old : lists[full ? 1 : 0]) {
    if (run.filter.empty()) break;  // A whole run brings its own order.
    const cell_key key = key_from(old);
    run.filter.matches(key) ? take(key) : merged.push_back(std::move(old));
  }
  for (const cell& one : run.cells) take(one.key);
  lists[full ? 1 : 0] = std::move(merged);
  document["cells"] = std::move(lists[1]);
  document["quick"] = std::move(lists[0]);
  return dump_by_lines(document);
}

}  // namespace ulpgate
