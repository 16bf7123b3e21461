// Saves one failing launch as .npy files, with the command that runs it again.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// The call has run, or faulted.
failing_case save_case(const experiment& trial, const cell_key& key, const tensor_call& call);

}  // namespace ulpgate
