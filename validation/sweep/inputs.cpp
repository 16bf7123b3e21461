#include "validation/sweep/inputs.h"

#include <algorithm>
#include <cmath>

#include "reference/interval/enclose.h"

namespace ulpgate {
namespace {

std::uint64_t random_integer(dtype type, random_stream& random) {
  const std::uint64_t bits = random.bits() & all_ones(type);
  const std::uint64_t small = bits >> random.below(bit_count(type));
  const std::uint64_t kind = random.below(3);
  return kind == 0 ? bits : kind == 1 ? small : ~small & all_ones(type);
}

// The operands of a row share `kind` and `exponent`, so that they are drawn alike and can be of nearly equal size.
std::uint64_t random_float(dtype type, std::size_t kind, int exponent, random_stream& random) {
  switch (kind % 4) {
    case 0: return random.bits() & all_ones(type);
    case 1: return encode(type, random.bell());
    case 2: return encode(type, std::ldexp(random.uniform(-2, 2), exponent));
    default: {
      const int shift = random.between(0, format_of(type).precision + 2);
      return encode(type, std::ldexp(random.uniform(-2, 2), exponent - shift));
    }
  }
}

// In units of the scale's last place, and of the result's own. Plain double arithmetic keeps both the same on any host.
std::array<double, 2> rough_errors(const scoring_task& task, const std::vector<std::uint64_t>& inputs,
                                   std::uint64_t result) {
  std::vector<reference::exact_value> values;
  for (std::size_t at = 0; at < inputs.size(); ++at) values.push_back(decode(task.inputs[at], inputs[at]));
  const double exact = reference::enclose(*task.reference, values).low;
  const double scale = task.scale ? reference::enclose(*task.scale, values).low : exact;
  const double distance = std::abs(decode(task.rules.result, result).high - exact);
  if (!std::isfinite(distance) || !std::isfinite(scale)) return {};
  const auto [precision, max_exponent] = format_of(task.rules.result);
  return {std::ldexp(distance, -reference::last_place(scale, precision, max_exponent)),
          std::ldexp(distance, -reference::last_place(exact, precision, max_exponent))};
}

}  // namespace

std::vector<std::uint64_t> input_table::row(std::size_t index) const {
  std::vector<std::uint64_t> tuple(types_.size());
  for (std::size_t column = 0; column < tuple.size(); ++column) tuple[column] = bits(index, column);
  return tuple;
}

std::vector<const void*> input_table::columns(std::size_t first_row) const {
  std::vector<const void*> starts;
  for (std::size_t column = 0; column < types_.size(); ++column)
    starts.push_back(columns_[column].data() + first_row * size_of(types_[column]));
  return starts;
}

void input_table::add_columns(const std::vector<std::vector<std::byte>>& rows) {
  for (std::size_t column = 0; column < types_.size(); ++column)
    columns_[column].insert(columns_[column].end(), rows[column].begin(), rows[column].end());
}

void input_table::add_bits(std::span<const std::uint64_t> tuple) {
  for (std::size_t column = 0; column < types_.size(); ++column) {
    const auto* bytes = reinterpret_cast<const std::byte*>(&tuple[column]);
    columns_[column].insert(columns_[column].end(), bytes, bytes + size_of(types_[column]));
  }
}

void input_table::add_values(std::span<const double> tuple) {
  std::uint64_t encoded[most_inputs];
  for (std::size_t column = 0; column < types_.size(); ++column)
    encoded[column] = encode(types_[column], tuple[column]);
  add_bits({encoded, types_.size()});
}

void input_table::sort_distinct() {
  std::vector<std::uint64_t> values(size());
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = bits(at, 0);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  columns_[0].resize(values.size() * size_of(types_[0]));
  for (std::size_t at = 0; at < values.size(); ++at) set_bits_at(types_[0], columns_[0].data(), at, values[at]);
}

std::vector<std::uint64_t> input_table::run(const subject& compute, dtype result, std::size_t first) const {
  std::vector<std::uint64_t> results(size() - first);
  compute(first, results.size(), columns(first), results.data());
  for (std::size_t at = results.size(); at-- > 0;) results[at] = bits_at(result, results.data(), at);
  return results;
}

input_set inputs_from(std::shared_ptr<const input_table> table) {
  const std::size_t count = table->size();
  return {count, [table = std::move(table)](std::uint64_t first, std::size_t rows, std::span<void* const> inputs) {
            for (std::size_t column = 0; column < inputs.size(); ++column) {
              const std::size_t size = size_of(table->types_[column]);
              std::memcpy(inputs[column], &table->columns_[column][first * size], rows * size);
            }
          }};
}

std::vector<std::uint64_t> special_bits(dtype type) {
  const std::uint64_t highest = highest_bits(type);
  if (is_integer(type))
    return {0,
            1,
            2,
            all_ones(type),
            all_ones(type) - 1,
            top_bit(type),
            top_bit(type) + 1,
            top_bit(type) - 1,
            top_bit(type) / 2};
  const std::uint64_t smallest_normal = encode(type, format_of(type).smallest_normal());
  std::vector<std::uint64_t> specials{top_bit(type) - 1};
  for (const std::uint64_t bits : {std::uint64_t{0}, std::uint64_t{1}, smallest_normal - 1, smallest_normal,
                                   encode(type, 0.5), encode(type, 1), encode(type, 3), highest, highest + 1}) {
    specials.insert(specials.end(), {bits, bits | top_bit(type)});
  }
  return specials;
}

void add_every_binade(input_table& table, std::size_t per_binade) {
  constexpr std::uint64_t binade = 1 << 23;
  constexpr std::uint64_t edges[] = {0, 1, binade / 2, binade - 2, binade - 1};
  random_stream random(1);
  for (std::uint64_t start = 0; start < 512 * binade; start += binade) {
    for (std::size_t at = 0; at < per_binade; ++at) {
      std::uint64_t fraction = at < std::size(edges) ? edges[at] : random.below(binade);
      // Every eighth ends in a one and then zeros, which makes ties for the casts.
      if (at >= std::size(edges) && at % 8 == 0) fraction = ((fraction | 1) << random.below(23)) % binade;
      const bool any_length = is_integer(table.types()[0]) && at % 2 != 0;
      const std::uint64_t bits = any_length ? random_integer(table.types()[0], random) : start + fraction;
      table.add_bits({&bits, 1});
    }
  }
}

void add_crossed_specials(input_table& table) {
  std::vector<std::vector<std::uint64_t>> specials;
  constexpr std::size_t most_rows = 1 << 15;
  std::size_t rows = 1;
  for (const dtype type : table.types())
    rows = std::min(rows * specials.emplace_back(special_bits(type)).size(), most_rows);
  random_stream random(7);
  std::vector<std::uint64_t> tuple(specials.size());
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t rest = row;
    for (std::size_t column = 0; column < tuple.size(); rest /= specials[column++].size())
      tuple[column] = specials[column][(rows < most_rows ? rest : random.bits()) % specials[column].size()];
    table.add_bits(tuple);
  }
}

void add_random_rows(input_table& table, std::size_t rows, unsigned scalar_columns) {
  constexpr std::size_t group = 64;
  random_stream random(2);
  std::vector<std::uint64_t> tuple(table.types().size());
  int exponent = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto [precision, max_exponent] = format_of(table.types()[0]);
    if (row % group == 0) exponent = random.between(2 - max_exponent - precision, max_exponent);
    for (std::size_t column = 0; column < tuple.size(); ++column) {
      const dtype type = table.types()[column];
      if ((scalar_columns >> column & 1) != 0 && row % group != 0) continue;
      tuple[column] =
          is_integer(type) ? random_integer(type, random) : random_float(type, row / group, exponent, random);
    }
    table.add_bits(tuple);
  }
}

std::uint64_t nudged(dtype type, std::uint64_t bits, random_stream& random) {
  const std::uint64_t moved = random.below(2) == 0 ? bits + random.between(-4, 4)
                                                   : bits ^ (1ULL << random.below(format_of(type).precision - 1));
  return std::isfinite(decode(type, moved & all_ones(type)).high) ? moved & all_ones(type) : bits;
}

void add_search(input_table& table, const scoring_task& task, const subject& compute, std::size_t rows,
                const std::function<bool(std::size_t column, std::uint64_t bits)>& allowed) {
  constexpr std::size_t rounds = 8;
  constexpr std::size_t parents = 8;
  random_stream random(3);
  std::array<std::vector<std::pair<double, std::size_t>>, 2> leaders;  // By each kind of error, negated.
  for (std::size_t round = 0, scored = 0; round < rounds; ++round) {
    for (const std::uint64_t result : table.run(compute, task.rules.result, scored)) {
      const std::array<double, 2> errors = rough_errors(task, table.row(scored), result);
      for (std::size_t kind = 0; kind < leaders.size(); ++kind) leaders[kind].emplace_back(-errors[kind], scored);
      ++scored;
    }
    for (auto& ranking : leaders) {
      std::ranges::partial_sort(ranking, ranking.begin() + parents);
      ranking.resize(parents);
    }
    for (std::size_t child = 0; child < rows / rounds; ++child) {
      std::vector<std::uint64_t> tuple = table.row(leaders[child % 2][child / 2 % parents].second);
      for (int change = random.between(1, 3); change > 0; --change) {
        const std::size_t column = random.below(tuple.size());
        const std::uint64_t moved = nudged(table.types()[column], tuple[column], random);
        if (!allowed || allowed(column, moved)) tuple[column] = moved;
      }
      table.add_bits(tuple);
    }
  }
}

}  // namespace ulpgate
