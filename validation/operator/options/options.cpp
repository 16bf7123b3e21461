#include "validation/operator/options/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>

#include "validation/common/text.h"
#include "validation/usage_error.h"

namespace ulpgate {

namespace {

using option_list = std::pair<const char*, const std::vector<std::string>*>;

void add_typed(std::vector<std::string>& typed, std::initializer_list<option_list> lists) {
  for (const auto& [option, entries] : lists) {
    for (const std::string& entry : *entries) typed.push_back(fmt::format("{} {}", option, shell_word(entry)));
  }
}

value_range parse_range(const std::string& text) {
  const std::vector<double> ends =
      parse_numbers("--range", boost::replace_all_copy(boost::replace_all_copy(text, "..", ","), ":", ","));
  if (ends.size() != 2 || !(ends[0] <= ends[1]))
    throw usage_error("--range must be LOW,HIGH with LOW at most HIGH, not '{}'", text);
  return {ends[0], ends[1]};
}

}  // namespace

std::vector<std::string> operator_options::deciding() const {
  std::vector<std::string> typed;
  add_typed(typed, {{"--reference", &references},
                    {"--scale", &scales},
                    {"--shape", &shapes},
                    {"--attr", &attributes},
                    {"--value", &values},
                    {"--range", &ranges},
                    {"--tensors", &tensor_counts},
                    {"--cores", &cores},
                    {"-D", &macros}});
  if (flush) typed.emplace_back("--flush");
  if (saturate) typed.emplace_back("--saturate");
  return typed;
}

std::string operator_options::command_for(const cell_key& key) const {
  std::vector<std::string> typed = deciding();
  add_typed(typed, {{"--golden", &goldens},
                    {"--input", &inputs},
                    {"--unscored", &unscored},
                    {"-I", &include_paths},
                    {"--op", &filter.ops}});
  if (!has_reference()) add_typed(typed, {{"--save", &saves}});
  if (timeout != default_timeout) typed.push_back(fmt::format("--timeout {}", timeout));
  if (!baseline.empty()) typed.push_back("--baseline " + shell_word(baseline.string()));
  return fmt::format("ulpgate kernel {} {}{} --dtype {} --arch {}", shell_word(directory.string()),
                     fmt::join(typed, " "), limits.text(), key.dtype, shell_word(key.arch));
}

named_values::named_values(std::string_view option, const std::vector<std::string>& entries,
                           const std::vector<std::string>& names, bool name_is_optional)
    : option_(option) {
  for (const std::string& entry : entries) {
    // In "x == y", the sign belongs to the formula.
    const std::size_t sign = entry.find('=');
    std::string name =
        sign == std::string::npos || entry[sign + 1] == '=' ? "" : boost::trim_copy(entry.substr(0, sign));
    std::error_code ignored;
    if (!boost::all(name, boost::is_alnum() || boost::is_any_of("_")) || std::filesystem::exists(entry, ignored))
      name.clear();
    if (name.empty() ? !name_is_optional : std::ranges::count(names, name) == 0) {
      throw usage_error("{} {}: write NAME=VALUE, with one of the operator's names: {}", option, entry,
                        names.empty() ? "it has none" : fmt::to_string(fmt::join(names, ", ")));
    }
    entries_.emplace(name, boost::trim_copy(name.empty() ? entry : entry.substr(sign + 1)));
  }
}

std::vector<std::string> named_values::all(const std::string& name) const {
  std::vector<std::string> found;
  for (auto [entry, end] = entries_.equal_range(name); entry != end; ++entry) found.push_back(entry->second);
  return found;
}

std::optional<std::string> named_values::find(const std::string& name) const {
  const std::vector<std::string> found = all(entries_.contains(name) ? name : "");
  if (found.size() > 1) throw usage_error("{} is given twice for {}", option_, name);
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::vector<double> parse_numbers(std::string_view option, const std::string& text) {
  const std::string list = boost::trim_copy_if(text, boost::is_any_of("[](){} "));
  std::vector<std::string> words;
  if (!list.empty()) boost::split(words, list, boost::is_any_of(","));
  std::vector<double> numbers;
  for (std::string& word : words) {
    boost::trim(word);
    char* end = nullptr;
    numbers.push_back(std::strtod(word.c_str(), &end));
    if (word.empty() || *end != '\0') throw usage_error("{}: '{}' is not a number", option, word);
  }
  return numbers;
}

std::int64_t whole_number(std::string_view option, double value, double lowest, double highest) {
  if (value != std::floor(value) || value < lowest || value > highest)
    throw usage_error("{}: {} is not a whole number from {} to {}", option, value, lowest, highest);
  return static_cast<std::int64_t>(value);
}

std::optional<value_range> range_for(const named_values& ranges, const std::string& input) {
  std::optional<value_range> shared;
  for (const std::string& text : ranges.all(ranges.all(input).empty() ? "" : input)) {
    const value_range range = parse_range(text);
    shared = {std::max(shared.value_or(range).low, range.low), std::min(shared.value_or(range).high, range.high)};
    if (shared->low > shared->high) throw usage_error("the values of --range for {} have nothing in common", input);
  }
  return shared;
}

}  // namespace ulpgate
