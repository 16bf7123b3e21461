#include "validation/gate/contract.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "impl/arch/chips.h"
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
    contract_entry entry{.line = table.source().begin.line};
    for (const auto& [key, value] : table) read_key(key.str(), value, entry);
    if (entry.stated.reasons.empty()) fail(table.source(), "this limit has no 'reason'");
    for (std::string& name : entry.patterns.dtypes) {
      if (const auto type = find_dtype(name)) name = name_of(*type);
    }
    for (std::string& name : entry.patterns.archs) {
      if (const architecture* arch = name.find('*') == std::string::npos ? find_architecture(name) : nullptr)
        name = std::to_string(arch->id);
    }
    return entry;
  }

 private:
  void read_key(std::string_view key, const toml::node& value, contract_entry& entry) const {
    const auto* counted = std::ranges::find(counted_outcomes, key, [](outcome kind) { return name_of(kind); });
    if (key == "op") {
      entry.patterns.ops = names(value);
    } else if (key == "variant") {
      entry.patterns.variants = names(value);
    } else if (key == "dtype") {
      entry.patterns.dtypes = names(value);
    } else if (key == "arch") {
      entry.patterns.archs = names(value);
    } else if (key == "max_ulp") {
      entry.stated.max_ulp = error(value);
    } else if (key == "max_scaled_ulp") {
      entry.stated.max_scaled_ulp = error(value);
    } else if (key == "device_ulp") {
      entry.stated.device_ulp = error(value);
    } else if (key == "reason") {
      if (value.value_or(std::string()).empty()) fail(value.source(), "expected a reason, in quotes");
      entry.stated.reasons = {value.value_or(std::string())};
    } else if (counted != counted_outcomes.end() && *counted != outcome::undecided) {
      entry.stated.counts[*counted] = count(value);
    } else {
      fail(value.source(),
           fmt::format(
               "unknown key '{}'; the keys are op, variant, dtype, arch, reason, max_ulp, max_scaled_ulp, device_ulp, "
               "zero_sign, out_of_domain, flushed, saturated, special_mismatches and misrounded",
               key));
    }
  }

  std::vector<std::string> names(const toml::node& value) const {
    if (value.is_string()) return {value.value_or(std::string())};
    if (value.is_integer()) return {std::to_string(value.value_or(0))};
    if (!value.is_array() || value.as_array()->empty()) fail(value.source(), "expected a name or a list of names");
    std::vector<std::string> all;
    for (const toml::node& item : *value.as_array()) std::ranges::move(names(item), std::back_inserter(all));
    return all;
  }

  double error(const toml::node& value) const {
    const double ulps = value.is_number() ? value.value_or(-1.0) : -1;
    if (!(ulps >= 0) || std::isinf(ulps)) fail(value.source(), "expected a finite number of ULPs, not below 0");
    return ulps;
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

std::string limit::text() const {
  if (!title.empty()) return title;
  std::vector<std::string> parts;
  if (max_ulp)
    parts.push_back(*max_ulp == 0                                          ? "exact"
                    : *max_ulp == 0.5 && allowed(outcome::misrounded) == 0 ? "correctly rounded"
                                                                           : fmt::format("{} ULP", *max_ulp));
  if (max_scaled_ulp) parts.push_back(fmt::format("{} ULP of the scale", *max_scaled_ulp));
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, " and "));
}

limit limit::for_device() const {
  limit wider = *this;
  if (device_ulp) {
    wider.max_ulp = device_ulp;
    wider.counts[outcome::misrounded].reset();
  }
  return wider;
}

bool contract_entry::matches(const cell_key& key) const {
  const auto allows = [](const std::vector<std::string>& list, const std::string& name) {
    return list.empty() || std::ranges::any_of(list, [&](const std::string& pattern) {
             return fnmatch(folded(pattern).c_str(), folded(name).c_str(), 0) == 0;
           });
  };
  return allows(patterns.ops, key.op) && allows(patterns.dtypes, key.dtype) && allows(patterns.archs, key.arch) &&
         allows(patterns.variants, key.variant);
}

limit contract::limit_of(const cell_key& key) const {
  limit total;
  std::size_t accuracy_reason = 0;
  for (const contract_entry& entry : entries) {
    if (!entry.matches(key)) continue;
    const limit& stated = entry.stated;
    if (stated.states_accuracy()) {
      if (total.states_accuracy())
        total.reasons.erase(total.reasons.begin() + static_cast<std::ptrdiff_t>(accuracy_reason));
      accuracy_reason = total.reasons.size();
      total.max_ulp = stated.max_ulp;
      total.max_scaled_ulp = stated.max_scaled_ulp;
      total.device_ulp.reset();
      total.counts[outcome::misrounded].reset();
    }
    if (stated.device_ulp) total.device_ulp = stated.device_ulp;
    for (const outcome kind : counted_outcomes) {
      if (stated.counts[kind]) total.counts[kind] = stated.counts[kind];
    }
    total.reasons.push_back(stated.reasons.front());
  }
  return total;
}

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
    } else {
      reader.fail(value.source(),
                  fmt::format("unexpected '{}'; a contract holds 'format = 1' and [[limit]] tables", key.str()));
    }
  }
  if (read.entries.empty()) throw usage_error("{} has no [[limit]] table", file.string());
  return read;
}

}  // namespace ulpgate
