// Launches an operator on tensors that have values only in their windows.
#pragma once

#include "validation/operator/layouts/kernel_arguments.h"
#include "validation/operator/layouts/unwritten.h"

namespace ulpgate {

struct sparse_outcome {
  sparse_results results;
  std::vector<unwritten_elements> unwritten;  // For each output, or empty if that is not known.
};

// Throws what `launch` does, unless the skipped work may be its cause.
sparse_outcome launch_sparsely(const signature& op, tensor_call& call, const tiling_result& tiling,
                               const std::function<void(const kernel_arguments&, launch_options)>& launch);

}  // namespace ulpgate
