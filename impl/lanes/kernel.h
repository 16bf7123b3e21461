// The interface between run_lanes and the code that is built once per instruction set.
#pragma once

#include <cstddef>

#include "impl/lanes/run_lanes.h"

namespace ulpgate {

// Kernels work on whole groups, so they have no tail code. A group is at least two vectors of floats.
constexpr std::size_t lane_group = 16;

struct lane_job {
  void* result;
  const void* sources[3];
  std::size_t index_masks[3];  // 0 keeps a broadcast source on its one group.
  std::size_t count;
};

void run_float_kernel(const instruction& step, const lane_job& job);
void run_integer_kernel(const instruction& step, const lane_job& job);
void run_cast_kernel(const instruction& step, const lane_job& job);
void run_mask_kernel(const instruction& step, const lane_job& job);
void run_compound_kernel(const instruction& step, const lane_job& job);

// As run_lanes, for a cast that wraps, and for an instruction that does not round to nearest.
void run_wrapping_cast(const instruction& step, void* result, const lane_source& source, std::size_t count);
void run_perturbed(const instruction& step, void* result, const lane_sources& sources, std::size_t count);

}  // namespace ulpgate
