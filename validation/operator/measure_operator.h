// Builds, runs and scores an operator directory.
#pragma once

#include "validation/operator/options.h"

namespace ulpgate {

// A cell that faulted, or that needs what the model lacks, says so in its record. Throws an unsupported_error if the
// host code does.
results measure_operator(const operator_options& options);

}  // namespace ulpgate
