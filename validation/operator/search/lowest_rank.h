// Finds the rank that generated shapes start from.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// It is 1, unless the host code or the reference refuses that, or the host code reads a further axis and then goes
// wrong.
std::size_t lowest_meant_rank(experiment& trial);

}  // namespace ulpgate
