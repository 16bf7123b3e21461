// Phrases that the terminal, the pages and the gate share.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "validation/files/results.h"

namespace ulpgate {

std::string grouped(std::uint64_t number);                         // 1,234,567
std::string counted(std::uint64_t number, std::string_view noun);  // 1 cell, 2 cells
std::string ulps(double error);                                    // Short, and never rounded across 0, 0.5 or 1.

std::string value_text(dtype type, std::uint64_t bits);  // 1.5 (0x3e00)
std::string inputs_text(const cell& one, const element& found);
std::string describe(const cell& one, const element& found);

// Every count but misrounded that is not zero.
std::string counts_text(const measurement& measured);

// The error that sums a cell up: of its scale, where it has one.
double headline_error(const cell& one);
std::string headline_text(const cell& one);
std::string spread_text(const cell& one);  // Empty unless it is an operator's, with bounded instructions.

// The cell that stands for an op, type and architecture: the default variant, or else the worst. Null if none.
const cell* representative(const results& run, std::string_view op, std::string_view type, std::string_view arch);

// In order of first appearance; dtypes have the floats first.
std::vector<std::string> distinct(const results& run, std::string cell_key::*part);

std::string shell_word(std::string_view text);
std::string run_command(const cell& one, std::string_view depth);
// Shows the one input where there is one, and otherwise measures the cell again.
std::string reproduce_command(const cell& one, const std::optional<element>& found, std::string_view depth);

std::string_view meaning_of(evidence grade);

struct trait_text {
  std::string_view trait;
  std::string_view title;
  std::string_view meaning;
};
std::span<const trait_text> trait_texts();
std::string_view trait_title(std::string_view trait);

}  // namespace ulpgate
