#include "validation/operator/sampling/element_inputs.h"

#include <algorithm>

#include "validation/operator/sampling/row_runner.h"

namespace ulpgate {
namespace {

input_table unrestricted_rows(const experiment& trial, const std::vector<dtype>& types, unsigned scalars) {
  input_table drawn(types);
  const bool is_lone = types.size() == 1;
  if (is_lone && size_of(types[0]) <= 2) {
    for (std::uint64_t bits = 0; bits <= all_ones(types[0]); ++bits) drawn.add_bits({&bits, 1});
    return drawn;
  }
  add_crossed_specials(drawn);
  if (is_lone && size_of(types[0]) == 4) {
    add_every_binade(drawn, 192);
  } else {
    add_random_rows(drawn, trial.options.full_depth ? 1 << 18 : 1 << 14, scalars);
  }
  return drawn;
}

}  // namespace

input_table draw_rows(const experiment& trial, const std::vector<dtype>& types, unsigned scalars) {
  const input_table drawn = unrestricted_rows(trial, types, scalars);
  std::vector<std::vector<std::uint64_t>> rows;
  for (std::size_t at = 0; at < drawn.size(); ++at) {
    std::vector<std::uint64_t>& row = rows.emplace_back(drawn.row(at));
    for (std::size_t column = 0; column < row.size(); ++column)
      row[column] = trial.space.into_range(trial.space.free_input(column), row[column]);
  }

  if (scalars != 0) std::ranges::stable_sort(rows, {}, [&](const auto& row) { return scalars_of(row, scalars); });
  input_table table(types);
  for (const std::vector<std::uint64_t>& row : rows) table.add_bits(row);
  if (types.size() == 1) table.sort_distinct();
  return table;
}

std::vector<std::size_t> everyday_rows(const input_table& table, std::size_t sorted_rows, const value_range& range) {
  const dtype type = table.types()[0];
  std::vector<std::uint64_t> sorted(sorted_rows);
  for (std::size_t row = 0; row < sorted.size(); ++row) sorted[row] = table.bits(row, 0);
  random_stream random(9);
  std::vector<std::size_t> rows;
  for (std::size_t draw = 0; draw < 8192; ++draw) {
    const double centre = random.uniform(-5, 5);
    const double spread = draw % 2 == 0 ? 0 : random.uniform(0.1, 2);
    const double value = centre + spread * random.bell();
    const auto next = std::ranges::lower_bound(sorted, encode(type, value));
    if (range.contains(value) && next != sorted.end()) rows.push_back(next - sorted.begin());
  }
  return rows;
}

}  // namespace ulpgate
