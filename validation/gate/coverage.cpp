#include "validation/gate/coverage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/common/text.h"
#include "validation/files/names.h"

namespace ulpgate {
namespace {

// Whether a variant of this operator can have the label: as an attribute's value, an output, or a tensor's type.
bool is_possible_label(const std::string& label, const std::vector<std::string>& names) {
  const auto is_name = [&](const std::string& word) { return std::ranges::count(names, folded(word), folded) != 0; };
  if (label.find_first_of("*?[") < label.find('=')) return true;
  if (label.find('=') != std::string::npos) return is_name(label.substr(0, label.find('=')));
  const std::size_t type = label.rfind('_') + 1;
  const bool names_type = type != 0 && (find_dtype(label.substr(type)) || folded(label.substr(type)) == "bool");
  return folded(label) == "default" || is_name(label) || (names_type && is_name(label.substr(0, type)));
}

// The first of the entry's names that no run could ever match.
std::optional<std::string> misspelt_name(const contract_entry& entry, const results& run,
                                         std::span<const cell_key> known) {
  if (!run.is_of_operator()) return entry.unknown_name(known);
  const contract_entry of_op{{.ops = entry.patterns.ops}};
  std::vector<std::string> names;
  for (const cell& one : run.cells) {
    if (of_op.matches(one.key)) std::ranges::copy(one.record.value().names, std::back_inserter(names));
  }
  // A table for several operators may name the variants of another.
  if (names.empty() || entry.patterns.ops.size() > 1) return {};
  for (const std::string& variant : entry.patterns.variants) {
    if (!std::ranges::all_of(labels_of(variant),
                             [&](const std::string& label) { return is_possible_label(label, names); }))
      return variant;
  }
  return {};
}

// A part may leave out a limit's cells, and an operator's contract may also be for other operators and attributes.
bool may_be_left_out(const contract_entry& entry, const results& run, std::span<const cell_key> known) {
  const bool is_part = !run.narrowing().empty();
  if (!run.is_of_operator())
    return is_part && std::ranges::any_of(known, [&](const cell_key& key) { return entry.matches(key); });
  const contract_entry names{{.ops = entry.patterns.ops, .variants = entry.patterns.variants}};
  return is_part || std::ranges::none_of(run.cells, [&](const cell& one) { return names.matches(one.key); });
}

}  // namespace

void check_coverage(const results& run, const contract& limits, const gate_options& options, verdict& result) {
  const cell_filter narrowing = run.narrowing();
  if (!narrowing.empty() && !options.partial) {
    result.failures.push_back(
        {.cause = fmt::format("the run was filtered by {}, so the other cells are missing; --partial gates a part",
                              narrowing.options()),
         .command = run.is_of_operator() ? "" : "ulpgate run --depth " + run.depth});
  }
  std::vector<cell_key> known = options.built_in_cells;
  std::ranges::transform(run.cells, std::back_inserter(known), &cell::key);
  std::vector<std::string> unused;
  for (const contract_entry& entry : limits.entries) {
    const bool is_used = std::ranges::any_of(run.cells, [&](const cell& one) { return entry.matches(one.key); });
    const std::string place = fmt::format("{} ({})", entry.stated.origin, entry.patterns.options());
    if (const std::optional<std::string> name = misspelt_name(entry, run, known)) {
      result.failures.push_back(
          {.cause = fmt::format(
               "no cell falls under '{}' in the limit at {}; is it misspelt{}?", *name, place,
               run.is_of_operator() && entry.patterns.ops.empty() ? ", or does the table lack its op" : "")});
    } else if (!is_used && !may_be_left_out(entry, run, known)) {
      result.failures.push_back({.cause = "missing: no cell falls under the limit at " + place});
    } else if (!is_used && run.is_of_operator()) {
      unused.push_back(place);
    }
  }
  constexpr std::size_t most_listed = 5;
  if (unused.empty()) return;
  result.notes.push_back(fmt::format("{} applied to no cell of this run: {}{}.", counted(unused.size(), "limit"),
                                     fmt::join(std::span(unused).first(std::min(unused.size(), most_listed)), ", "),
                                     unused.size() > most_listed ? " and more" : ""));
}

}  // namespace ulpgate
