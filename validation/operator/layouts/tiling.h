// Calls an operator's host functions, as the framework does before a launch.
#pragma once

#include "validation/operator/layouts/signature.h"
#include "validation/tensors/host_tensor.h"

namespace ulpgate {

struct tiling_result {
  std::uint32_t blocks;
  std::uint64_t key;
  std::size_t workspace_bytes;
  std::vector<std::uint8_t> data;
};

// Also gives the outputs their shapes. Throws refused_call or kernel_fault.
tiling_result run_tiling(const signature& op, tensor_call& call);

}  // namespace ulpgate
