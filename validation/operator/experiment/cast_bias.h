// A narrowing Cast in a directed mode is within 1 ULP, and still wrong: its errors all have one sign, so they add up in
// whatever sums the results.
#pragma once

#include "validation/tensors/samples.h"

namespace ulpgate {

bool is_directed(const narrowing_cast& cast);
std::string text_of(const narrowing_cast& cast);  // silu.cpp:60: Cast with CAST_CEIL

// A message for each such Cast without which the results would be closer to the exact values, and on both sides.
std::vector<std::string> biased_casts(const instruction_trace& trace, const scoring_task& task,
                                      const output_samples& samples);

}  // namespace ulpgate
