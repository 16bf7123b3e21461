// Finds one launch behind a cell's failure, shrinks it, and saves it.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// Empty if the cell has no failure that one launch shows by itself. `samples` is null if nothing was scored.
std::optional<failing_case> smallest_failure(experiment& trial, const cell& scored, const output_samples* samples);

}  // namespace ulpgate
