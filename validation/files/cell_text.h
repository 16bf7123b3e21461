// A cell's figures in words, as the terminal, the pages and the verdicts share them.
#pragma once

#include "validation/common/text.h"
#include "validation/files/results.h"

namespace ulpgate {

std::string value_text(dtype type, std::uint64_t bits);  // 1.5 (0x3e00)
std::string inputs_text(const cell& one, const element& found);
std::string describe(const cell& one, const element& found);

// Every count but misrounded that is not zero.
std::string counts_text(const measurement& measured);

// Such as "for x from -108 to -88.72". Empty if the cell's results have no inputs of their own.
std::string spans_text(const cell& one, const input_spans& where);

// Every error is within one of these two bounds.
struct accuracy_summary {
  double ulps;          // Of the scale, where the cell has one.
  error_region corner;  // Where the results underflow or have no digit left, so that ULPs say nothing.
};
accuracy_summary summarise(const measurement& measured, dtype result);

// Such as "at most 1.9 ULP, except for x from -108 to -88.72: absolute error at most 2.7e-37".
std::string accuracy_text(const cell& one);

}  // namespace ulpgate
