// The op by architecture table of one dtype, for the terminal and the Markdown index.
#pragma once

#include <string>
#include <vector>

#include "validation/files/results.h"

namespace ulpgate {

using text_table = std::vector<std::vector<std::string>>;  // The first row is the header.

text_table error_matrix(const results& run, const std::string& type);
extern const char* const matrix_legend;

// Columns from `first_right` on are aligned to the right.
std::string aligned(const text_table& table, std::size_t first_right = SIZE_MAX);

// Drops the columns that say nothing in any row.
text_table without_dull_columns(text_table table);

}  // namespace ulpgate
