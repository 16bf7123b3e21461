// Phrases that the terminal and the pages share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "validation/files/cell_text.h"

namespace ulpgate {

// The error that sums a cell up: of its scale, where it has one.
double headline_error(const cell& one);
std::string headline_text(const cell& one);
std::string max_ulp_text(const measurement& measured);
std::string spread_text(const cell& one);  // Empty unless it is an operator's, with bounded instructions.

// The cell that stands for an op, type and architecture: the default variant, or else the worst. Null if none.
const cell* representative(const results& run, std::string_view op, std::string_view type, std::string_view arch);

std::string_view meaning_of(evidence grade);

}  // namespace ulpgate
