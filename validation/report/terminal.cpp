#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "validation/report/matrix.h"
#include "validation/report/report.h"
#include "validation/report/text.h"

namespace ulpgate {
namespace {

constexpr std::size_t most_listed_cells = 40;
constexpr std::size_t most_listed_failures = 25;

std::string cell_list(const results& run) {
  text_table table{{"op", "dtype", "arch", "variant", "evidence", "coverage", "inputs", "max ULP", "misrounded",
                    "worst input", "other outcomes"}};
  for (const cell& one : run.cells) {
    const measurement& measured = one.measured;
    const std::string scaled =
        measured.worst_scaled ? fmt::format(" ({} of scale)", ulps(measured.max_scaled_ulp())) : "";
    table.push_back({one.key.op, one.key.dtype, one.key.arch, one.key.variant,
                     one.grade ? std::string(name_of(*one.grade)) : "-", one.exhaustive ? "exhaustive" : "sampled",
                     grouped(measured.count), fmt::format("{:.7g}{}", measured.max_ulp(), scaled),
                     grouped(measured.counts[outcome::misrounded]),
                     measured.max_ulp() != 0 ? inputs_text(one, *measured.worst) : "-", counts_text(measured)});
  }
  return aligned(table);
}

std::string operator_summary(const results& run) {
  text_table table{{"dtype", "arch", "variant", "evidence", "coverage", "inputs", "max ULP", "of scale",
                    "device estimate", "worst input", "other outcomes"}};
  std::map<std::string, std::vector<std::string>> criteria;
  for (const cell& one : run.cells) {
    const measurement& measured = one.measured;
    if (measured.count == 0) continue;
    table.push_back({one.key.dtype, one.key.arch, one.key.variant, one.grade ? std::string(name_of(*one.grade)) : "",
                     one.exhaustive ? "exhaustive" : "sampled", grouped(measured.count),
                     fmt::format("{:.7g}", measured.max_ulp()),
                     measured.worst_scaled ? ulps(measured.max_scaled_ulp()) : "", spread_text(one),
                     measured.max_ulp() != 0 ? inputs_text(one, *measured.worst) : "", counts_text(measured)});
    std::vector<std::string>& types = criteria[one.record.value().criterion];
    if (std::ranges::count(types, one.key.dtype) == 0) types.push_back(one.key.dtype);
  }
  std::string text = table.size() == 1 ? "" : aligned(without_dull_columns(table)) + "\n";
  for (const auto& [criterion, types] : criteria) {
    if (!criterion.empty()) text += fmt::format("Limit in {}: {}.\n", fmt::join(types, ", "), criterion);
  }
  for (const arch_entry& arch : run.archs) {
    for (const std::string& note : launch_notes(run, arch.id)) text += note + "\n";
  }
  for (const auto& [op, arch, dtypes, reason] : run.unavailable)
    text += fmt::format("Not measured: {} on {}, since {}.\n", fmt::join(dtypes, ", "), arch, reason);
  return text + unchecked_synchronisation + "\n";
}

}  // namespace

std::string_view name_of(change_kind kind) {
  constexpr std::string_view names[] = {"worse", "better", "other bits", "added", "removed"};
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

std::string terminal_verdict(const verdict& judged) {
  std::string text;
  for (const failure& each : std::span(judged.failures).first(std::min(judged.failures.size(), most_listed_failures))) {
    text += fmt::format("{}: {}\n", each.key ? each.key->text() : "the run", each.cause);
    if (!each.input.empty()) text += fmt::format("  input:     {}\n", each.input);
    if (!each.command.empty()) text += fmt::format("  reproduce: {}\n", each.command);
  }
  // The rest are named, briefly.
  for (std::size_t at = most_listed_failures; at < judged.failures.size(); ++at) {
    const failure& each = judged.failures[at];
    text += fmt::format("{}: {}\n", each.key ? each.key->text() : "the run", each.cause);
  }
  return text + judged.headline + "\n";
}

}  // namespace ulpgate
