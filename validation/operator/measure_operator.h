// Builds, runs and scores an operator directory.
#pragma once

#include "validation/operator/options/options.h"

namespace ulpgate {

// A cell that faulted, or that needs what the model lacks, says so in its record. Throws a kernel_fault or an
// unsupported_error if the host code does as it is built and loaded. None of the operator's code runs in this process,
// unless the options ask for a debugger, so the results hold only what results.json can.
results measure_operator(const operator_options& options);

}  // namespace ulpgate
