#include "validation/tensors/stored_rows.h"

#include <fmt/format.h>

namespace ulpgate {

stored_rows rows_of(const output_samples& samples, const std::vector<std::byte>& results, row_range rows) {
  const std::size_t size = size_of(samples.task.rules.result);
  const auto fill = [all = inputs_from(samples.inputs), rows](std::uint64_t first, std::size_t count,
                                                              std::span<void* const> inputs) {
    all.fill(rows.first + first, count, inputs);
  };
  const auto copy = [&results, rows, size](std::uint64_t first, std::size_t count, std::span<const void* const>,
                                           void* out) {
    std::memcpy(out, &results[(rows.first + first) * size], count * size);
  };
  return {{std::min<std::uint64_t>(rows.end, results.size() / size) - rows.first, fill},
          copy,
          [rows](std::uint64_t index) { return rows.first + index; }};
}

stored_rows rows_among(const output_samples& samples, const std::vector<std::size_t>& rows) {
  const auto fill = [&](std::uint64_t first, std::size_t count, std::span<void* const> inputs) {
    for (std::size_t column = 0; column < inputs.size(); ++column) {
      for (std::size_t at = 0; at < count; ++at)
        set_bits_at(samples.task.inputs[column], inputs[column], at, samples.inputs->bits(rows[first + at], column));
    }
  };
  const auto gather = [&](std::uint64_t first, std::size_t count, std::span<const void* const>, void* out) {
    const dtype type = samples.task.rules.result;
    for (std::size_t at = 0; at < count; ++at)
      set_bits_at(type, out, at, bits_at(type, samples.results.data(), rows[first + at]));
  };
  return {{rows.size(), fill}, gather, [&](std::uint64_t index) { return rows[index]; }};
}

void for_each_element(measurement& measured, const std::function<void(element&)>& visit) {
  for (std::optional<element>* found : {&measured.worst, &measured.worst_scaled}) {
    if (*found) visit(**found);
  }
  for (std::optional<element>& found : measured.first.values) {
    if (found) visit(*found);
  }
  for (assessment& each : measured.assessments) {
    for (breach& found : each.breaches) visit(found.witness);
  }
}

void locate(measurement& measured, const output_samples& samples, const stored_rows& rows, std::uint64_t new_first) {
  for_each_element(measured, [&](element& found) {
    const std::uint64_t row = rows.row_at(found.index);
    if (auto after = samples.origins.upper_bound(row); after != samples.origins.begin()) {
      const auto& [first_row, origin] = *--after;
      if (!origin.launch.empty())
        found.note = fmt::format("at index {} {}", origin.index + row - first_row, origin.launch);
    }
    found.index += new_first;
  });
}

}  // namespace ulpgate
