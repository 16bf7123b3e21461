// Runs each --shape that is empty or too large for memory, and scores what there is of its results.
#pragma once

#include "validation/operator/experiment/further_launches.h"

namespace ulpgate {

void run_extreme_shapes(experiment& trial, further_launches& further);

}  // namespace ulpgate
