#include <algorithm>
#include <set>

#include "validation/files/cell_json.h"
#include "validation/files/names.h"
#include "validation/score/encoding.h"

namespace ulpgate {
namespace {

void read_binades(const json& runs, cell& one) {
  const int bias = format_of(one.input_type(0)).max_exponent;
  for (const json& run : runs) {
    const auto [sign, first, last, error] = run.get<std::tuple<std::string, std::int64_t, std::int64_t, float>>();
    if (first < -bias || last > bias || bias >= binade_count / 4)
      throw usage_error("'binades' has an exponent out of range");
    for (std::int64_t exponent = first; exponent <= last; ++exponent)
      one.measured.binade_maxima[(sign == "-" ? binade_count / 2 : 0) + exponent + bias] = error;
  }
}

void read_measurement(const json& object, cell& one) {
  measurement& measured = one.measured;
  measured.count = count_field(object, "count");
  measured.digest = hex_value(field(object, "digest"));
  for (const outcome kind : counted_outcomes) {
    const std::string name(name_of(kind));
    measured.counts[kind] = count_field(object, name.c_str());
    if (measured.counts[kind] > measured.count) throw usage_error("'{}' exceeds 'count'", name);
    if (field(object, "first").contains(name)) measured.first[kind] = element_from(object["first"][name]);
  }
  const json& histogram = list_field(object, "histogram");
  if (histogram.size() > histogram_bins) throw usage_error("'histogram' has more than {} bins", histogram_bins);
  std::ranges::copy(histogram.get<std::vector<std::uint64_t>>(), measured.histogram.begin());
  measured.error_sum =
      object.value("error_sum", error_field(object, "mean_ulp") * static_cast<double>(measured.scored()));
  read_binades(list_field(object, "binades"), one);
  if (object.contains("regions")) measured.regions = regions_from(object["regions"], one);
  for (const json& entry : object.value("assessments", json::array()))
    measured.assessments.push_back(assessment_from(entry, one));

  const double max_ulp = error_field(object, "max_ulp");
  if (!field(object, "worst_index").is_null() || max_ulp != 0) {
    measured.worst = details_from(field(object, "worst"), list_field(object, "worst_inputs"), max_ulp);
    measured.worst->index = count_field(object, "worst_index");
  }
  if (object.contains("max_scaled_ulp")) {
    measured.worst_scaled = element_from(field(object, "worst_scaled"));
    measured.worst_scaled->error = measured.worst_scaled->error.value_or(precise_error{});
    measured.worst_scaled->error->parts[0] = error_field(object, "max_scaled_ulp");
  }
}

std::optional<evidence> grade_from(const json& name) {
  if (name.is_null()) return {};
  for (const evidence grade :
       {evidence::specified, evidence::captured, evidence::matched, evidence::bounded, evidence::assumed}) {
    if (name == name_of(grade)) return grade;
  }
  throw usage_error("'evidence' must be specified, captured, matched, bounded or assumed");
}

cell cell_from(const json& object) {
  cell one{key_from(object), grade_from(field(object, "evidence"))};
  const std::string coverage = text_field(object, "coverage");
  if (coverage != "exhaustive" && coverage != "sampled") throw usage_error("'coverage' must be exhaustive or sampled");
  one.exhaustive = coverage == "exhaustive";
  one.can_be_exhaustive = field(object, "can_be_exhaustive");
  one.is_series = object.value("series", false);
  for (const auto& [name, type] : field(object, "inputs").items())
    one.inputs.push_back({name, dtype_named(type.get<std::string>())});
  if (one.inputs.empty()) throw usage_error("'inputs' is empty");
  one.result = dtype_named(text_field(object, "result_dtype"));
  one.reference = text_field(object, "reference");
  if (one.reference == given_values_name) one.kind_of_reference = reference_kind::values;
  one.traits = trait_set::from_names(list_field(object, "traits").get<std::vector<std::string>>());
  read_measurement(object, one);
  for (const json& hazard : object.value("hazards", json::array())) one.hazards.push_back(element_from(hazard));
  if (object.contains("operator")) one.record = record_from(object["operator"]);
  return one;
}

}  // namespace

json json_of(const cell_key& key) {
  return {{"op", key.op}, {"variant", key.variant}, {"dtype", key.dtype}, {"arch", key.arch}};
}

cell_key key_from(const json& object) {
  return {text_field(object, "op"), text_field(object, "variant"), text_field(object, "dtype"),
          text_field(object, "arch")};
}

json json_of(const cell& one, bool mergeable) {
  const measurement& measured = one.measured;
  json object = json_of(one.key);
  object["evidence"] = one.grade ? json(name_of(*one.grade)) : json();
  object["coverage"] = one.exhaustive ? "exhaustive" : "sampled";
  object["count"] = measured.count;
  object["max_ulp"] = measured.max_ulp();
  object["worst_index"] = measured.worst ? json(measured.worst->index) : json();
  object["worst_inputs"] = measured.worst ? hex_inputs(one, *measured.worst) : json::array();
  if (measured.worst_scaled) object["max_scaled_ulp"] = measured.max_scaled_ulp();
  for (const outcome kind : counted_outcomes) object[std::string(name_of(kind))] = measured.counts[kind];
  object["digest"] = fmt::format("{:016x}", measured.digest);

  object["mean_ulp"] = std::stod(
      fmt::format(measured.mean_ulp() < 1 ? fmt::runtime("{:.4f}") : fmt::runtime("{:.4e}"), measured.mean_ulp()));
  if (mergeable) object["error_sum"] = measured.error_sum;
  const auto used = std::find_if(measured.histogram.rbegin(), measured.histogram.rend(),
                                 [](std::uint64_t count) { return count != 0; });
  object["histogram"] = std::vector(measured.histogram.begin(), used.base());
  object["binades"] = json::array();
  for (const binade_run& run : binade_runs(one))
    object["binades"].push_back({run.negative ? "-" : "+", run.first, run.last, run.error});
  if (mergeable || measured.regions.has_exceptions()) object["regions"] = json_of(measured.regions);
  for (const assessment& found : measured.assessments) object["assessments"].push_back(json_of(one, found));

  object["can_be_exhaustive"] = one.can_be_exhaustive;
  if (one.is_series) object["series"] = true;
  for (const auto& [name, type] : one.inputs) object["inputs"][name] = name_of(type);
  object["result_dtype"] = name_of(one.result);
  object["reference"] = one.reference;
  object["traits"] = one.traits.names();
  if (measured.worst) object["worst"] = details_of(one, *measured.worst, mergeable);
  if (measured.worst_scaled) object["worst_scaled"] = json_of(one, *measured.worst_scaled, mergeable);
  object["first"] = json::object();
  for (const outcome kind : counted_outcomes) {
    if (const auto& first = measured.first[kind])
      object["first"][std::string(name_of(kind))] = json_of(one, *first, false);
  }
  for (const element& hazard : one.hazards) object["hazards"].push_back(json_of(one, hazard, false));
  if (one.record) object["operator"] = json_of(*one.record);
  return object;
}

json json_of(const results& run, bool mergeable) {
  json document{{"format", results_format}, {"version", run.version}, {"source", run.source}, {"depth", run.depth}};
  document["filter"] = {{"op", run.filter.ops},
                        {"variant", run.filter.variants},
                        {"dtype", run.filter.dtypes},
                        {"arch", run.filter.archs}};
  document["shard"] = {{"index", run.shard_index}, {"count", run.shard_count}};
  for (const char* list : {"architectures", "unavailable", "cells"}) document[list] = json::array();
  for (const auto& [id, product, stand_in] : run.archs)
    document["architectures"].push_back({{"arch", id}, {"product", product}, {"stand_in", stand_in}});
  for (const auto& [op, arch, dtypes, reason] : run.unavailable)
    document["unavailable"].push_back({{"op", op}, {"arch", arch}, {"dtypes", dtypes}, {"reason", reason}});
  for (const cell& one : run.cells) document["cells"].push_back(json_of(one, mergeable));
  return document;
}

results results_from(const json& document) {
  check_format(document);
  const json& cells = list_field(document, "cells");
  if (cells.empty()) throw usage_error("it has no cells");
  results run{text_field(document, "version"), text_field(document, "source"), text_field(document, "depth")};
  if (run.depth != "quick" && run.depth != "full") throw usage_error("'depth' must be quick or full");
  const json& filter = field(document, "filter");
  run.filter = {list_field(filter, "op"), list_field(filter, "variant"), list_field(filter, "dtype"),
                list_field(filter, "arch")};
  const std::uint64_t shards = count_field(field(document, "shard"), "count");
  const std::uint64_t index = count_field(field(document, "shard"), "index");
  if (index >= shards || shards > UINT32_MAX) throw usage_error("'shard' is out of range");
  run.shard_index = static_cast<unsigned>(index);
  run.shard_count = static_cast<unsigned>(shards);
  for (const json& entry : list_field(document, "architectures"))
    run.archs.push_back({text_field(entry, "arch"), text_field(entry, "product"), text_field(entry, "stand_in")});
  for (const json& entry : list_field(document, "unavailable")) {
    run.unavailable.push_back(
        {text_field(entry, "op"), text_field(entry, "arch"), list_field(entry, "dtypes"), text_field(entry, "reason")});
  }
  std::set<cell_key> seen;
  for (const json& object : cells) {
    try {
      const cell_key& key = run.cells.emplace_back(cell_from(object)).key;
      if (!seen.insert(key).second) throw usage_error("{} appears twice", key.text());
      if (run.cells.back().record.has_value() != run.is_of_operator())
        throw usage_error("an operator's cells are mixed with the suite's");
    } catch (const std::exception& error) {
      throw usage_error("cell {}: {}", seen.size() + 1, std::string_view(error.what()));
    }
  }
  return run;
}

std::string to_json(const results& run, bool mergeable) { return dump_by_lines(json_of(run, mergeable)); }
std::string to_json(const cell& one) { return dump_by_lines(json_of(one, false)); }

results read_results(const std::filesystem::path& file) {
  results run;
  read_json_file(std::filesystem::is_directory(file) ? file / "results.json" : file, "results",
                 [&](const json& document) { run = results_from(document); });
  return run;
}

}  // namespace ulpgate
