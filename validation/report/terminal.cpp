#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/report/finding_text.h"
#include "validation/report/matrix.h"
#include "validation/report/report.h"
#include "validation/report/text.h"

namespace ulpgate {
namespace {

constexpr std::size_t most_listed_cells = 40;
constexpr std::size_t most_listed_failures = 25;

std::string cell_list(const results& run) {
  std::string corners;
  text_table table{{"op", "dtype", "arch", "variant", "evidence", "coverage", "inputs", "max ULP", "misrounded",
                    "worst input", "other outcomes"}};
  for (const cell& one : run.cells) {
    const measurement& measured = one.measured;
    const std::string scaled =
        measured.worst_scaled ? fmt::format(" ({} of scale)", ulps(measured.max_scaled_ulp())) : "";
    if (!summarise(measured, one.result).corner.empty())
      corners += fmt::format("{}: {}\n", one.key.text(), accuracy_text(one));
    table.push_back({one.key.op, one.key.dtype, one.key.arch, one.key.variant,
                     one.grade ? std::string(name_of(*one.grade)) : "-", one.exhaustive ? "exhaustive" : "sampled",
                     grouped(measured.count), max_ulp_text(measured) + scaled,
                     grouped(measured.counts[outcome::misrounded]),
                     measured.max_ulp() != 0 ? inputs_text(one, *measured.worst) : "-", counts_text(measured)});
  }
  return corners + (corners.empty() ? "" : "\n") + aligned(table);
}

// A line for each distinct text, with the cells that it holds for, named as briefly as tells them from the others.
std::string by_types(const results& run, std::string operator_record::*text, const char* format) {
  std::map<std::string, std::vector<std::string>> groups;
  for (const cell& one : run.cells) {
    bool differs_in_type = false;
    bool differs_on_arch = false;
    for (const cell& other : run.cells) {
      if (other.key.dtype != one.key.dtype || other.record.value().*text == one.record.value().*text) continue;
      differs_in_type = true;
      differs_on_arch = differs_on_arch || other.key.arch == one.key.arch;
    }
    const std::string name = differs_on_arch   ? one.key.text()
                             : differs_in_type ? one.key.dtype + " on " + one.key.arch
                                               : one.key.dtype;
    std::vector<std::string>& names = groups[one.record.value().*text];
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  groups.erase("");
  std::string lines;
  for (const auto& [shared, types] : groups)
    lines += fmt::format(fmt::runtime(format), fmt::to_string(fmt::join(types, ", ")), shared);
  return lines;
}

std::string operator_summary(const results& run) {
  text_table table{
      {"dtype", "arch", "variant", "evidence", "coverage", "inputs", "accuracy", "device estimate", "other outcomes"}};
  for (const cell& one : run.cells) {
    if (one.measured.count == 0) continue;
    table.push_back({one.key.dtype, one.key.arch, one.key.variant, one.grade ? std::string(name_of(*one.grade)) : "",
                     one.exhaustive ? "exhaustive" : "sampled", grouped(one.measured.count), accuracy_text(one),
                     one.measured.scored() == 0 ? "" : spread_text(one), counts_text(one.measured)});
  }
  std::string text = table.size() == 1 ? "" : aligned(without_dull_columns(table)) + "\n";
  text += by_types(run, &operator_record::criterion, "Limit in {}: {}.\n");
  text += by_types(run, &operator_record::mixed_tolerance, "In {}, CANN's mixed tolerance {}.\n");
  for (const arch_entry& arch : run.archs) {
    for (const std::string& note : launch_notes(run, arch.id)) text += note + "\n";
  }
  for (const std::string& line : coverage_lines(run, {})) text += line + "\n";
  for (const auto& [op, arch, dtypes, reason] : run.unavailable)
    text += fmt::format("Not measured: {} on {}, since {}.\n", fmt::join(dtypes, ", "), arch, reason);
  return text;
}

}  // namespace

std::string_view name_of(change_kind kind) {
  constexpr std::string_view names[] = {"worse", "better", "other bits", "other inputs", "added", "removed"};
  return names[static_cast<int>(kind)];
}

std::string terminal_summary(const results& run) {
  if (run.is_of_operator()) return operator_summary(run);
  if (run.cells.size() <= most_listed_cells) return cell_list(run);
  const std::vector<std::string> types = distinct(run, &cell_key::dtype);
  text_table all;
  std::size_t unlisted = 0;
  for (const std::string& type : types) {
    if (run.filter.dtypes.empty() && type.find('f') == std::string::npos) {
      unlisted += std::ranges::count(run.cells, type, [](const cell& one) { return one.key.dtype; });
      continue;
    }
    std::ranges::move(error_matrix(run, type), std::back_inserter(all));
    all.emplace_back();
  }
  return fmt::format("{}{}\n{}", aligned(all), matrix_legend,
                     unlisted == 0 ? ""
                                   : fmt::format("The reports also have {} of integer and complex types.\n",
                                                 counted(unlisted, "cell")));
}

std::string terminal_findings(const verdict& judged) {
  std::string text;
  for (const judged_finding& each : judged.findings) text += plain_text_of(each) + "\n";
  return text;
}

std::string terminal_verdict(const verdict& judged) {
  // The first failure of each cause, and the other cells that have it.
  std::vector<std::pair<const failure*, std::vector<std::string>>> causes;
  std::map<std::string, std::size_t> positions;
  for (const failure& each : judged.failures) {
    if (each.is_finding) continue;
    const auto [known, is_new] = positions.emplace(each.cause, causes.size());
    is_new ? void(causes.emplace_back(&each, std::vector<std::string>()))
           : causes[known->second].second.push_back(each.key ? each.key->text() : "the run");
  }
  std::string text = terminal_findings(judged);
  const auto add_line = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:<10} {}\n", label, value);
  };
  for (std::size_t at = 0; at < causes.size(); ++at) {
    const auto& [first, others] = causes[at];
    text += fmt::format("{}: {}\n", first->key ? first->key->text() : "the run", first->cause);
    add_line("also in:", fmt::to_string(fmt::join(others, ", ")));
    if (at >= most_listed_failures) continue;  // The rest are named, briefly.
    add_line("input:", first->input);
    add_line("accept:", first->remedy);
    if (at + 1 == causes.size() || causes[at + 1].first->command != first->command)
      add_line("reproduce:", first->command);
  }
  for (const std::string& note : judged.notes) text += note + "\n";
  return text + judged.advice + judged.headline + "\n";
}

}  // namespace ulpgate
