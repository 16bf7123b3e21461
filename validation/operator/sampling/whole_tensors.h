// Samples a subject launch by launch: for a reduction, a broadcast, or the user's own files.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// Adds to `samples` as it goes, so that what came before a fault can be scored.
void sample_tensors(experiment& trial, std::vector<output_samples>& samples);

}  // namespace ulpgate
