#include "validation/report/matrix.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/report/text.h"
#include "validation/score/units.h"

namespace ulpgate {

const char* const matrix_legend =
    "Largest error in ULPs, of the default variant or else the worst. (scale): in ULPs of the inputs' scale.\n"
    "f: flushes subnormals. s: saturates. w: widened, computed in float and rounded back.\n"
    "u: apart from results that underflow, whose absolute error is tiny.\n"
    "!: some infinity or NaN differs from the exact result. -: not available.";

text_table error_matrix(const results& run, const std::string& type) {
  text_table table{distinct(run, &cell_key::arch)};
  const std::vector<std::string> archs = table[0];
  table[0].insert(table[0].begin(), type);
  for (const std::string& op : distinct(run, &cell_key::op)) {
    std::vector<std::string> row{op};
    bool any = false;
    for (const std::string& arch : archs) {
      const cell* one = representative(run, op, type, arch);
      row.emplace_back("-");
      if (one == nullptr) continue;
      const accuracy_summary summary = summarise(one->measured, one->result);
      const bool underflows = !summary.corner.empty() && summary.corner.max_abs_error <= underflow_error(one->result) &&
                              !one->was_stopped();
      const std::string marks =
          fmt::format("{}{}{}{}{}", underflows ? "u" : "", one->traits.has(trait::flush) ? "f" : "",
                      one->traits.has(trait::saturation) ? "s" : "", one->traits.has(trait::via_float) ? "w" : "",
                      one->measured.counts[outcome::special_mismatch] != 0 ? "!" : "");
      row.back() = (underflows ? ulps(summary.ulps) : headline_text(*one)) + (marks.empty() ? "" : " " + marks);
      if (one->measured.worst_scaled) row[0] = op + " (scale)";
      any = true;
    }
    if (any) table.push_back(std::move(row));
  }
  return table;
}

text_table without_dull_columns(text_table table) {
  for (auto column = std::ssize(table[0]); column-- > 0;) {
    const auto is_dull = [&](const auto& row) { return row[column].empty() || row[column] == "default"; };
    if (!std::all_of(table.begin() + 1, table.end(), is_dull)) continue;
    for (auto& row : table) row.erase(row.begin() + column);
  }
  return table;
}

std::string aligned(const text_table& table, std::size_t first_right) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], row[at].size());
  }
  std::string text;
  for (const auto& row : table) {
    std::string line;
    for (std::size_t at = 0; at < row.size(); ++at)
      line += fmt::format(at < first_right ? fmt::runtime("{:<{}}  ") : fmt::runtime("{:>{}}  "), row[at], widths[at]);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace ulpgate
