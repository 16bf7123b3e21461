// Calls an operator's host functions, as the framework does before a launch.
#pragma once

#include "validation/operator/layouts/signature.h"
#include "validation/tensors/subject.h"

namespace ulpgate {

struct tiling_result {
  std::uint32_t blocks;  // There may be none if all outputs are empty.
  std::uint64_t key;
  std::size_t workspace_bytes;
  std::vector<std::uint8_t> data;
  std::size_t used_bytes;  // Of the data, as far as the tiling function says.
};

// Also gives the outputs their shapes, but no memory. The inputs may lack values. Throws refused_call or kernel_fault.
tiling_result run_tiling(const signature& op, tensor_call& call);

// For a bare kernel: of all inputs, with those that its description states worked out.
std::vector<shape_type> stated_input_shapes(const signature& op, const tensor_call& call);

launch_plan plan_of(const tiling_result& tiling);

}  // namespace ulpgate
