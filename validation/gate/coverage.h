// Whether a run and a contract leave anything out of each other.
#pragma once

#include "validation/gate/gate.h"

namespace ulpgate {

// Adds the failures of the run as a whole, and notes the limits that are for other operators or attributes.
void check_coverage(const results& run, const contract& limits, const gate_options& options, verdict& result);

}  // namespace ulpgate
