#include "validation/files/cell_json.h"

#include <algorithm>
#include <cstdlib>

#include "validation/common/text.h"
#include "validation/files/names.h"
#include "validation/score/units.h"

namespace ulpgate {
namespace {

// The ends are text, since JSON has no infinity.
json json_of(const input_spans& inputs) {
  json list = json::array();
  for (const value_range span : inputs.spans)
    list.push_back(json::array({fmt::to_string(span.low), fmt::to_string(span.high)}));
  if (inputs.has_nan) list.push_back(json::array({"nan", "nan"}));
  return list;
}

input_spans spans_from(const json& object, const cell& owner) {
  input_spans inputs{near_zero_in(owner.input_type(0))};
  for (const json& span : list_field(object, "inputs")) {
    const auto [low, high] = span.get<std::array<std::string, 2>>();
    inputs.add({std::strtod(low.c_str(), nullptr), std::strtod(high.c_str(), nullptr)});
  }
  return inputs;
}

constexpr std::pair<const char*, error_region error_regions::*> region_fields[] = {
    {"underflowing", &error_regions::underflowing}, {"far_off", &error_regions::far_off}};

constexpr std::pair<const char*, double breach::*> breach_maxima[] = {
    {"max_ulp", &breach::max_ulp},
    {"max_scaled_ulp", &breach::max_scaled_ulp},
    {"max_abs_error", &breach::max_abs_error},
    {"max_relative_error", &breach::max_relative_error}};

json keys_json(const std::set<std::uint64_t>& numbers) {
  json texts = json::array();  // A key may need all of 64 bits.
  for (const std::uint64_t key : numbers) texts.push_back(std::to_string(key));
  return texts;
}

std::set<std::uint64_t> keys_from(const json& texts) {
  std::set<std::uint64_t> numbers;
  for (const json& text : texts) numbers.insert(std::stoull(text.get<std::string>()));
  return numbers;
}

json json_of(const source_call& call) {
  return {{"function", call.function}, {"file", call.file}, {"line", call.line}};
}

source_call call_from(const json& object) {
  return {text_field(object, "function"), text_field(object, "file"), static_cast<int>(count_field(object, "line"))};
}

severity severity_named(const std::string& name) {
  for (const severity level : {severity::note, severity::warning, severity::error}) {
    if (name == name_of(level)) return level;
  }
  throw usage_error("'level' must be note, warning or error");
}

finding finding_from(const json& object) {
  const json& other = field(object, "other");
  return {.kind = finding_kind_named(text_field(object, "kind")),
          .level = severity_named(text_field(object, "level")),
          .at = call_from(field(object, "at")),
          .other = other.is_null() ? std::nullopt : std::optional(call_from(other)),
          .description = text_field(object, "description"),
          .advice = text_field(object, "advice"),
          .block = field(object, "block").get<std::int64_t>(),
          .count = count_field(object, "count")};
}

json json_of(const coverage& covered) {
  return {{"ranks", covered.ranks},
          {"cores", covered.cores},
          {"most_elements", covered.most_elements},
          {"broadcasts", covered.has_broadcasts},
          {"special_values", covered.has_special_values},
          {"left_out", covered.left_out}};
}

coverage coverage_from(const json& object) {
  return {.ranks = list_field(object, "ranks"),
          .cores = list_field(object, "cores"),
          .most_elements = count_field(object, "most_elements"),
          .has_broadcasts = field(object, "broadcasts"),
          .has_special_values = field(object, "special_values"),
          .left_out = list_field(object, "left_out")};
}

}  // namespace

json hex_inputs(const cell& owner, const element& found) {
  json list = json::array();
  for (std::size_t at = 0; at < found.inputs.size(); ++at)
    list.push_back(hex_of(owner.input_type(at), found.inputs[at]));
  return list;
}

json details_of(const cell& owner, const element& found, bool mergeable) {
  json object{{"result", hex_of(owner.result, found.result)}, {"exact", found.exact}, {"outcome", name_of(found.kind)}};
  if (!found.note.empty()) object["note"] = found.note;
  if (mergeable && found.error) object["ulp_parts"] = found.error->parts;
  return object;
}

json json_of(const cell& owner, const element& found, bool mergeable) {
  json object{{"index", found.index}, {"inputs", hex_inputs(owner, found)}};
  if (found.error) object["ulp"] = found.error->value();
  object.update(details_of(owner, found, mergeable));
  return object;
}

element details_from(const json& object, const json& inputs, std::optional<double> error) {
  const std::string kind = text_field(object, "outcome");
  const auto* named = std::ranges::find(outcome_names, kind);
  if (named == outcome_names.end()) throw usage_error("'{}' is not an outcome", kind);
  element found{.result = hex_value(field(object, "result")),
                .kind = static_cast<outcome>(named - outcome_names.begin()),
                .exact = text_field(object, "exact"),
                .note = object.value("note", "")};
  for (const json& input : inputs) found.inputs.push_back(hex_value(input));
  if (error) found.error = precise_error{object.value("ulp_parts", std::array<double, 3>{})};
  if (error) found.error->parts[0] = *error;
  return found;
}

element element_from(const json& object) {
  element found = details_from(object, list_field(object, "inputs"),
                               object.contains("ulp") ? std::optional(error_field(object, "ulp")) : std::nullopt);
  found.index = count_field(object, "index");
  return found;
}

json json_of(const error_regions& regions) {
  json object{{"ordinary_ulp", rounded_up(regions.ordinary_ulp)}};
  for (const auto& [name, member] : region_fields) {
    const error_region& region = regions.*member;
    if (region.empty()) continue;
    object[name] = {{"inputs", json_of(region.inputs)},
                    {"max_ulp", rounded_up(region.max_ulp)},
                    {"max_abs_error", rounded_up(region.max_abs_error)}};
  }
  return object;
}

error_regions regions_from(const json& object, const cell& owner) {
  error_regions regions{error_field(object, "ordinary_ulp")};
  for (const auto& [name, member] : region_fields) {
    if (!object.contains(name)) continue;
    const json& region = object[name];
    regions.*member = {spans_from(region, owner), error_field(region, "max_ulp"), error_field(region, "max_abs_error")};
  }
  return regions;
}

json json_of(const cell& owner, const assessment& found) {
  json object{{"limit", found.limit}, {"breaches", json::array()}};
  for (const breach& each : found.breaches) {
    json& entry = object["breaches"].emplace_back(
        json{{"kind", each.kind == breach_kind::inaccurate ? "inaccurate" : "special_mismatch"},
             {"clause", each.clause ? json(*each.clause) : json()},
             {"count", each.count},
             {"inputs", json_of(each.inputs)}});
    for (const auto& [name, member] : breach_maxima) entry[name] = rounded_up(each.*member, 6);
    entry["excess"] = each.excess;
    entry["witness"] = json_of(owner, each.witness, false);
  }
  if (!found.biased_casts.empty()) object["biased_casts"] = found.biased_casts;
  return object;
}

assessment assessment_from(const json& object, const cell& owner) {
  assessment found{.limit = text_field(object, "limit"),
                   .biased_casts = object.value("biased_casts", std::vector<std::string>())};
  const auto clauses = static_cast<std::uint64_t>(std::ranges::count(found.limit, ';') + 1);
  for (const json& entry : list_field(object, "breaches")) {
    breach each{.kind = text_field(entry, "kind") == "special_mismatch" ? breach_kind::special_mismatch
                                                                        : breach_kind::inaccurate,
                .count = count_field(entry, "count"),
                .inputs = spans_from(entry, owner),
                .excess = error_field(entry, "excess"),
                .witness = element_from(field(entry, "witness"))};
    if (!field(entry, "clause").is_null()) each.clause = count_field(entry, "clause");
    if (each.clause.value_or(0) >= clauses) throw usage_error("'clause' is out of range");
    for (const auto& [name, member] : breach_maxima) each.*member = error_field(entry, name);
    found.add(each);
  }
  return found;
}

json json_of(const finding& found) {
  return {{"kind", finding_kinds[found.kind].name},
          {"level", name_of(found.level)},
          {"at", json_of(found.at)},
          {"other", found.other ? json_of(*found.other) : json()},
          {"description", found.description},
          {"advice", found.advice},
          {"block", found.block},
          {"count", found.count}};
}

json json_of(const operator_setup& setup) {
  return {{"options", setup.options}, {"inputs_digest", fmt::format("{:016x}", setup.inputs_digest)}};
}

operator_setup setup_from(const json& object) {
  return {list_field(object, "options"), hex_value(field(object, "inputs_digest"))};
}

json json_of(const operator_record& record) {
  json object{{"command", record.command},
              {"fault", record.fault},
              {"unsupported", record.unsupported},
              {"unwritten", record.unwritten},
              {"criterion", record.criterion},
              {"objections", json::array()},
              {"notes", record.notes},
              {"spread", record.spread ? json(*record.spread) : json()},
              {"keys_run", keys_json(record.keys_run)},
              {"keys_never_run", keys_json(record.keys_never_run)},
              {"launches", record.launches},
              {"most_blocks", record.most_blocks}};
  for (const objection& each : record.objections) object["objections"].push_back(each.cause);
  const auto has_input = [](const objection& each) { return !each.input.empty(); };
  if (std::ranges::any_of(record.objections, has_input)) {
    for (const objection& each : record.objections) object["objection_inputs"].push_back(each.input);
  }
  if (!record.mixed_tolerance.empty()) object["mixed_tolerance"] = record.mixed_tolerance;
  if (!record.names.empty()) object["names"] = record.names;
  if (record.setup) object["setup"] = json_of(*record.setup);
  if (!record.auto_sync.empty()) object["auto_sync"] = record.auto_sync;
  for (const finding& each : record.findings) object["findings"].push_back(json_of(each));
  if (record.covered) object["covered"] = json_of(*record.covered);
  if (const std::optional<failing_case>& found = record.smallest_failure)
    object["smallest_failure"] = {{"description", found->description}, {"command", found->command}};
  return object;
}

operator_record record_from(const json& object) {
  const json& spread = field(object, "spread");
  operator_record record{.command = text_field(object, "command"),
                         .fault = text_field(object, "fault"),
                         .unsupported = text_field(object, "unsupported"),
                         .unwritten = list_field(object, "unwritten"),
                         .criterion = text_field(object, "criterion"),
                         .mixed_tolerance = object.value("mixed_tolerance", ""),
                         .notes = list_field(object, "notes"),
                         .spread = spread.is_null() ? std::nullopt : std::optional(spread.get<std::array<double, 3>>()),
                         .keys_run = keys_from(list_field(object, "keys_run")),
                         .keys_never_run = keys_from(list_field(object, "keys_never_run")),
                         .launches = count_field(object, "launches"),
                         .most_blocks = count_field(object, "most_blocks"),
                         .names = object.value("names", std::vector<std::string>())};
  const json& causes = list_field(object, "objections");
  std::vector<std::string> inputs = object.value("objection_inputs", std::vector<std::string>());
  inputs.resize(causes.size());
  for (std::size_t at = 0; at < causes.size(); ++at) record.objections.push_back({causes[at], inputs[at]});
  if (object.contains("setup")) record.setup = setup_from(object["setup"]);
  record.auto_sync = object.value("auto_sync", "");
  if (object.contains("findings"))
    std::ranges::transform(list_field(object, "findings"), std::back_inserter(record.findings), finding_from);
  if (object.contains("covered")) record.covered = coverage_from(object["covered"]);
  if (const auto found = object.find("smallest_failure"); found != object.end())
    record.smallest_failure = {text_field(*found, "description"), text_field(*found, "command")};
  return record;
}

}  // namespace ulpgate
