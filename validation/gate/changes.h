// How results differ from the baseline.
#pragma once

#include "validation/gate/gate.h"

namespace ulpgate {

// Adds the changes, and a failure for each.
void check_baseline(const results& run, const baseline_entries& baseline, verdict& result);

}  // namespace ulpgate
