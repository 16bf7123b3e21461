// Every 32-bit input of an element-wise subject.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// Gives the samples a sweep of the whole segments in the range, and stores the rows of those that the range cuts.
// The sweep repeats their first `drawn_rows`.
void prepare_full_sweep(experiment& trial, std::vector<output_samples>& samples, std::size_t drawn_rows);

}  // namespace ulpgate
