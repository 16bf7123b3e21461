// Samples a subject whose every result depends on the same place in each input.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// Whether the reference is element-wise, and the host code takes free inputs that have one shape or are scalars.
bool is_elementwise(const experiment& trial);

// Adds to `samples` as it goes, so that what came before a fault can be scored.
void sample_elements(experiment& trial, std::vector<output_samples>& samples);

}  // namespace ulpgate
