// The rows of inputs that an element-wise subject is given: those of the built-in ops, kept within the ranges.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// Rows with the same `scalars` come together, so that one launch takes them. A lone input's are sorted and distinct.
input_table draw_rows(const experiment& trial, const std::vector<dtype>& types, unsigned scalars);

// For a lone input: rows that are distributed as the data of CANN's standards are. Each is the first of the
// `sorted_rows` at or after a value from that distribution.
std::vector<std::size_t> everyday_rows(const input_table& table, std::size_t sorted_rows, const value_range& range);

}  // namespace ulpgate
