// Reads a contract, and refuses whatever would otherwise be passed over.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "impl/arch/chips.h"
#include "impl/arch/table.h"
#include "validation/criteria/contract.h"
#include "validation/criteria/criterion.h"
#include "validation/files/disk.h"
#include "validation/files/names.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

class entry_reader {
 public:
  explicit entry_reader(const std::filesystem::path& file) : file_(file) {}

  [[noreturn]] void fail(const toml::source_region& place, std::string_view cause) const {
    throw usage_error("{}:{}: {}", file_.string(), place.begin.line, cause);
  }

  contract_entry read(const toml::table& table) const {
    contract_entry entry{.stated = {.origin = origin_of(table)}};
    for (const auto& [key, value] : table) {
      if (!read_pattern(key.str(), value, entry.patterns)) read_key(key.str(), value, entry);
    }
    clause& stated = entry.stated;
    if (stated.reason.empty()) fail(table.source(), "this limit has no 'reason'");
    if (stated.allowed.stepwise && (stated.allowed.max_ulp || stated.allowed.max_scaled_ulp || stated.device_ulp))
      fail(table.source(), "a table states either a standard or a limit in ULPs");
    if (!stated.where.is_everything()) {
      stated.special_mismatches = std::exchange(entry.counts[outcome::special_mismatch], std::nullopt);
      if (std::ranges::any_of(entry.counts.values, [](const auto& count) { return count.has_value(); }))
        fail(table.source(),
             "of the counts, only special_mismatches can have a range; give the others a table without one");
      if (!stated.allowed.is_stated() && (stated.device_ulp || !stated.special_mismatches))
        fail(table.source(), "a table with a range needs an accuracy or special_mismatches");
    } else if (stated.allowed.stepwise) {
      for (const outcome kind : declared_outcomes) entry.counts[kind] = entry.counts[kind].value_or(any_count);
    }
    return entry;
  }

  waiver read_waiver(const toml::table& table) const {
    waiver stated{.origin = origin_of(table)};
    for (const auto& [key, value] : table) {
      if (key == "kind") {
        stated.kind = kind(value);
      } else if (key == "at") {
        stated.at = place(value);
      } else if (key == "reason") {
        stated.reason = reason(value);
      } else if (!read_pattern(key.str(), value, stated.patterns)) {
        fail(value.source(),
             fmt::format("unknown key '{}'; a waiver's keys are op, variant, dtype, arch, kind, at and reason",
                         key.str()));
      }
    }
    for (const char* key : {"op", "kind", "reason"}) {
      if (!table.contains(key)) fail(table.source(), fmt::format("this waiver has no '{}'", key));
    }
    return stated;
  }

 private:
  std::string origin_of(const toml::table& table) const {
    return fmt::format("{}:{}", file_.filename().string(), table.source().begin.line);
  }

  // Returns whether the key is one of those that choose cells.
  bool read_pattern(std::string_view key, const toml::node& value, cell_filter& patterns) const {
    if (key == "op") {
      patterns.ops = names(value);
    } else if (key == "variant") {
      patterns.variants = names(value);
    } else if (key == "dtype") {
      for (const std::string& name : names(value)) patterns.dtypes.push_back(dtype_pattern(name, value));
    } else if (key == "arch") {
      for (const std::string& name : names(value)) patterns.archs.push_back(arch_pattern(name, value));
    } else {
      return false;
    }
    return true;
  }

  void read_key(std::string_view key, const toml::node& value, contract_entry& entry) const {
    const auto* counted = std::ranges::find(counted_outcomes, key, [](outcome kind) { return name_of(kind); });
    const auto* scoping = std::ranges::find(scope_keys, key, &scope_key::name);
    clause& stated = entry.stated;
    if (scoping != std::end(scope_keys)) {
      stated.where.*scoping->part = range(value, scoping->part == &scope::input ? -HUGE_VAL : 0);
    } else if (key == "max_ulp") {
      stated.allowed.max_ulp = error(value);
    } else if (key == "max_scaled_ulp") {
      stated.allowed.max_scaled_ulp = error(value);
    } else if (key == "max_abs_error") {
      stated.allowed.max_abs_error = error(value);
    } else if (key == "device_ulp") {
      stated.device_ulp = error(value);
    } else if (key == "standard") {
      stated.allowed.stepwise = names_stepwise_rule(value.value_or(std::string()));
      if (!stated.allowed.stepwise) fail(value.source(), "the one standard that a contract can name is \"stepwise\"");
    } else if (key == "reason") {
      stated.reason = reason(value);
    } else if (counted != counted_outcomes.end() && *counted != outcome::undecided) {
      entry.counts[*counted] = count(value);
    } else {
      fail(
          value.source(),
          fmt::format("unknown key '{}'; the keys are op, variant, dtype, arch, range, input_magnitude, "
                      "result_magnitude, length, reason, standard, max_ulp, max_scaled_ulp, max_abs_error, device_ulp, "
                      "zero_sign, out_of_domain, flushed, saturated, special_mismatches and misrounded",
                      key));
    }
  }

  std::string reason(const toml::node& value) const {
    std::string text = value.value_or(std::string());
    if (text.find_first_not_of(" \t\r\n") == std::string::npos) fail(value.source(), "expected a reason, in quotes");
    return text;
  }

  finding_kind kind(const toml::node& value) const {
    try {
      return finding_kind_named(value.value_or(std::string()));
    } catch (const usage_error& error) {
      fail(value.source(), error.what());
    }
  }

  std::string place(const toml::node& value) const {
    const std::string text = value.value_or(std::string());
    const std::size_t colon = text.rfind(':');
    source_call call{.file = text.substr(0, colon)};
    std::from_chars(text.data() + (colon + 1), text.data() + text.size(), call.line);
    if (call.line <= 0 || place_of(call) != text)
      fail(value.source(), "expected a file without its directory and a line, such as \"scale.h:58\"");
    return text;
  }

  std::vector<std::string> names(const toml::node& value) const {
    if (value.is_string()) return {value.value_or(std::string())};
    if (value.is_integer()) return {std::to_string(value.value_or(0))};
    if (!value.is_array() || value.as_array()->empty()) fail(value.source(), "expected a name or a list of names");
    std::vector<std::string> all;
    for (const toml::node& item : *value.as_array()) std::ranges::move(names(item), std::back_inserter(all));
    return all;
  }

  std::string dtype_pattern(const std::string& name, const toml::node& place) const {
    if (const std::optional<dtype> type = find_dtype(name)) return name_of(*type);
    const contract_entry pattern{{.dtypes = {name}}};
    bool is_known = pattern.matches({.dtype = "bool"});
    for (int number = 0; number < dtype_count; ++number)
      is_known = is_known || pattern.matches({.dtype = name_of(static_cast<dtype>(number))});
    if (!is_known) fail(place.source(), fmt::format("'{}' is no dtype; write one such as f16, bf16, f32 or i32", name));
    return name;
  }

  std::string arch_pattern(const std::string& name, const toml::node& place) const {
    if (const architecture* arch = name.find('*') == std::string::npos ? find_architecture(name) : nullptr)
      return std::to_string(arch->id);
    const contract_entry pattern{{.archs = {name}}};
    const auto fits = [&](const architecture& arch) { return pattern.matches({.arch = std::to_string(arch.id)}); };
    if (std::ranges::none_of(architectures, fits))
      fail(place.source(), fmt::format("'{}' is no architecture; `ulpgate list` shows them", name));
    return name;
  }

  // value<double>() refuses an integer beyond 2^53.
  static double number(const toml::node& value) {
    return value.is_integer() ? static_cast<double>(value.value_or(std::int64_t{0})) : value.value_or(std::nan(""));
  }

  value_range range(const toml::node& value, double lowest) const {
    const toml::array* ends = value.as_array();
    const value_range stated = ends != nullptr && ends->size() == 2
                                   ? value_range{number((*ends)[0]), number((*ends)[1])}
                                   : value_range::point(std::nan(""));
    if (!(stated.low <= stated.high))
      fail(value.source(), "expected [LOW, HIGH], with LOW at most HIGH; inf is a number");
    if (stated.low < lowest) fail(value.source(), "expected a range that is not negative");
    return stated;
  }

  double error(const toml::node& value) const {
    const double most = number(value);
    if (!(most >= 0) || std::isinf(most)) fail(value.source(), "expected a finite number, not below 0");
    return most;
  }

  std::uint64_t count(const toml::node& value) const {
    if (value.value_or(std::string()) == "any") return any_count;
    const std::int64_t number = value.is_integer() ? value.value_or(std::int64_t{-1}) : -1;
    if (number < 0) fail(value.source(), "expected a whole number, not below 0, or \"any\"");
    return number;
  }

  const std::filesystem::path& file_;
};

}  // namespace

contract read_contract(const std::filesystem::path& file) {
  const entry_reader reader(file);
  toml::table document;
  try {
    document = toml::parse(read_text(file));
  } catch (const toml::parse_error& error) {
    reader.fail(error.source(), error.description());
  }
  contract read{file};
  for (const auto& [key, value] : document) {
    if (key == "format") {
      if (value.value_or(0) != 1) reader.fail(value.source(), "this version of ulpgate reads contracts of format 1");
    } else if (key == "limit" && value.is_array_of_tables()) {
      for (const toml::node& table : *value.as_array()) read.entries.push_back(reader.read(*table.as_table()));
    } else if (key == "waiver" && value.is_array_of_tables()) {
      for (const toml::node& table : *value.as_array()) read.waivers.push_back(reader.read_waiver(*table.as_table()));
    } else {
      reader.fail(
          value.source(),
          fmt::format("unexpected '{}'; a contract holds 'format = 1', [[limit]] and [[waiver]] tables", key.str()));
    }
  }
  if (read.entries.empty() && read.waivers.empty())
    throw usage_error("{} has no [[limit]] or [[waiver]] table", file.string());
  return read;
}

}  // namespace ulpgate
