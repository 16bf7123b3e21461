// Holds an operator's findings to the contract's waivers.
#pragma once

#include "validation/gate/gate.h"

namespace ulpgate {

// Adds the findings, a failure for each cell that has an error which is not waived, and one for each unused waiver.
void check_findings(const results& run, const contract& limits, verdict& result);

}  // namespace ulpgate
