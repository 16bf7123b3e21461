// Joins the results and the verdicts of several operators.
#pragma once

#include "validation/gate/gate.h"

namespace ulpgate::cli {

// Throws if they have a cell in common.
void join(results& all, const results& more);

// The headline counts `all_cells`.
verdict joined(const std::vector<verdict>& parts, const results& all_cells);

}  // namespace ulpgate::cli
