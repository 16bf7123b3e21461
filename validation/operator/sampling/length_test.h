// Looks for faults in tails, tiles and the split among cores.
//
// An element-wise result must not depend on its place. So rows whose results are known run again, at lengths around
// each such boundary, and the results are compared bit for bit.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// The samples share one table of inputs. Results that differ are added as further rows, to be scored like the others.
void test_lengths(experiment& trial, unsigned scalars, std::vector<output_samples>& samples);

}  // namespace ulpgate
