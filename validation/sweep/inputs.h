// Where inputs come from.
#pragma once

#include <vector>

#include "validation/sweep/random.h"
#include "validation/sweep/sweep.h"

namespace ulpgate {

// Tuples of inputs, stored by column.
class input_table {
 public:
  explicit input_table(std::vector<dtype> types) : types_(std::move(types)), columns_(types_.size()) {}

  const std::vector<dtype>& types() const { return types_; }
  std::size_t size() const { return columns_[0].size() / size_of(types_[0]); }
  std::uint64_t bits(std::size_t row, std::size_t column) const {
    return bits_at(types_[column], columns_[column].data(), row);
  }
  std::vector<std::uint64_t> row(std::size_t index) const;
  std::vector<const void*> columns(std::size_t first_row = 0) const;

  void add_columns(const std::vector<std::vector<std::byte>>& rows);
  void add_bits(std::span<const std::uint64_t> tuple);
  void add_values(std::span<const double> tuple);  // Each is rounded to its column's type.

  // For one column. Counts are then of distinct inputs, as those of a full sweep are.
  void sort_distinct();

  // The subject's results for the rows from `first` on.
  std::vector<std::uint64_t> run(const subject& compute, dtype result, std::size_t first = 0) const;

 private:
  friend input_set inputs_from(std::shared_ptr<const input_table> table);
  std::vector<dtype> types_;
  std::vector<std::vector<std::byte>> columns_;
};

input_set inputs_from(std::shared_ptr<const input_table> table);

// For types of up to 32 bits.
input_set every_input(dtype type);

// Zeros, ones, the ends of the subnormal and normal ranges, infinities and NaN; or an integer type's counterparts.
std::vector<std::uint64_t> special_bits(dtype type);

// A 32-bit type: both ends, the middle and a sample of each of the 512 binades. Integers also get each bit length.
void add_every_binade(input_table& table, std::size_t per_binade);

// Every combination, or a sample of them where there are too many.
void add_crossed_specials(input_table& table);

// A mix of any bit pattern, everyday values and values of nearly equal size. The columns in `scalar_columns`, a bit
// set, keep each value for 64 rows.
void add_random_rows(input_table& table, std::size_t rows, unsigned scalar_columns);

// Adds neighbours of the rows with the largest errors, round after round. Without `allowed`, any value may be tried.
void add_search(input_table& table, const scoring_task& task, const subject& compute, std::size_t rows,
                const std::function<bool(std::size_t column, std::uint64_t bits)>& allowed = {});

// A value a few last places away, or with one other bit of its fraction changed.
std::uint64_t nudged(dtype type, std::uint64_t bits, random_stream& random);

}  // namespace ulpgate
