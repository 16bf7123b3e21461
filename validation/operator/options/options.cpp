#include "validation/operator/options/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/files/names.h"

namespace ulpgate {
namespace {

constexpr int most_cores = 1024;
constexpr int highest_typed_rank = 8;

// Options as they would be typed into a shell.
struct typed_options {
  std::vector<std::string> all;

  void add(std::string_view flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) all.push_back(fmt::format("{} {}", flag, shell_word(value)));
  }

  template <class... Values>
  void add_entries(const named_option<Values>&... options) {
    const auto add_one = [this](const auto& option) {
      for (const option_entry& entry : option.entries()) add(option.flag(), {entry.typed});
    };
    (add_one(options), ...);
  }
};

std::optional<python_function> python_function_in(const std::string& typed) {
  const std::size_t colon = typed.rfind(".py:");
  if (typed.ends_with(".py")) return python_function{typed};
  return colon == std::string::npos
             ? std::nullopt
             : std::optional(python_function{typed.substr(0, colon + 3), typed.substr(colon + 4)});
}

}  // namespace

bool names_reference_file(const std::string& typed) {
  return typed.ends_with(".cpp") || typed.ends_with(".cc") || python_function_in(typed);
}

void operator_options::add_reference(const std::string& typed) {
  if (!names_reference_file(typed)) return formulas.add(typed);
  if (reference_file || python_reference)
    throw usage_error("--reference takes one C++ file or one Python file, which may give several outputs");
  python_reference = python_function_in(typed);
  if (!python_reference) reference_file = typed;
}

void operator_options::add_cores(const std::string& typed) {
  for (const double count : parse_numbers("--cores", typed))
    cores.push_back(static_cast<int>(whole_number("--cores", count, 1, most_cores)));
}

void operator_options::add_rank(const std::string& typed) {
  for (const double rank : parse_numbers("--ranks", typed))
    ranks.insert(whole_number("--ranks", rank, 1, highest_typed_rank));
}

void operator_options::add_left_out(const std::string& typed) {
  std::vector<std::string_view> names;
  for (const special_kind_row& row : special_kinds.rows) names.emplace_back(row.name);
  const auto found = std::ranges::find(names, typed);
  if (found == names.end())
    throw usage_error("--leave-out takes {}, and not '{}'", fmt::to_string(fmt::join(names, ", ")), typed);
  left_out.insert(static_cast<special_kind>(found - names.begin()));
}

std::optional<value_range> operator_options::range_for(const std::string& input) const {
  std::optional<value_range> shared;
  for (const value_range range : ranges.all_for(input)) {
    shared = {std::max(shared.value_or(range).low, range.low), std::min(shared.value_or(range).high, range.high)};
    if (shared->low > shared->high) throw usage_error("the values of --range for {} have nothing in common", input);
  }
  return shared;
}

std::vector<std::optional<std::string>> operator_options::input_files(const std::vector<std::string>& names) const {
  values.check_names(names, entry_names::required);
  inputs.check_names(names, entry_names::optional);
  const std::vector<std::string> unnamed = inputs.unnamed();
  auto next = unnamed.begin();
  std::vector<std::optional<std::string>> files;
  for (const std::string& name : names) {
    std::optional<std::string>& file = files.emplace_back();
    if (inputs.has(name)) {
      file = inputs.one_for(name);
      if (values.has(name)) throw usage_error("{} has both an --input and a --value", name);
    } else if (!values.has(name) && next != unnamed.end()) {
      file = *next++;
    }
  }
  if (next != unnamed.end()) throw usage_error("--input {} is one too many", *next);
  return files;
}

std::vector<std::string> operator_options::deciding() const {
  typed_options typed;
  typed.add_entries(formulas, scales, shapes, attributes, values, ranges, tensor_counts);
  for (const int count : cores) typed.add("--cores", {std::to_string(count)});
  for (const std::size_t rank : ranks) typed.add("--ranks", {std::to_string(rank)});
  for (const special_kind kind : left_out) typed.add("--leave-out", {row_of(kind).name});
  typed.add("-D", macros);
  if (flush) typed.all.emplace_back("--flush");
  if (saturate) typed.all.emplace_back("--saturate");
  return typed.all;
}

std::string operator_options::command_for(const cell_key& key) const {
  std::string arch = key.arch;  // A chip's name also gives its cores.
  for (const std::string& chip : filter.archs)
    arch = &architecture_named(chip) == &architecture_named(key.arch) ? chip : arch;
  typed_options typed;
  if (!case_name.empty()) typed.add("--case", {case_name});
  if (reference_file) typed.add("--reference", {reference_file->string()});
  if (const std::optional<python_function>& golden = python_reference)
    typed.add("--reference", {golden->file.string() + (golden->name.empty() ? "" : ":" + golden->name)});
  if (!python.empty()) typed.add("--python", {python});
  std::ranges::move(deciding(), std::back_inserter(typed.all));
  typed.add_entries(goldens, inputs);
  typed.add("--unscored", unscored);
  typed.add("-I", include_paths);
  typed.add("--op", filter.ops);
  if (auto_sync) typed.add("--auto-sync", {*auto_sync ? "on" : "off"});
  if (!has_reference()) typed.add_entries(saves);
  if (timeout != default_timeout) typed.all.push_back(fmt::format("--timeout {}", timeout));
  if (!baseline.empty()) typed.add("--baseline", {baseline.string()});
  return fmt::format("ulpgate kernel {} {}{} --dtype {} --arch {}", shell_word(directory.string()),
                     fmt::join(typed.all, " "), limits.text(), key.dtype, shell_word(arch));
}

}  // namespace ulpgate
