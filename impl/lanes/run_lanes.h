// Runs an instruction over contiguous lanes.
#pragma once

#include <array>
#include <cstddef>

#include "impl/isa/instruction.h"

namespace ulpgate {

// A run of lanes, or one value that every lane sees.
struct lane_source {
  const void* data = nullptr;
  bool broadcast = false;
};
using lane_sources = std::array<lane_source, 3>;

// The result may be one of the sources, or lie at least a repeat below it. Compare writes, and Select reads as its
// third source, one bit per lane. The thread must be in the default floating-point environment.
void run_lanes(const instruction& step, void* result, const lane_sources& sources, std::size_t count);

}  // namespace ulpgate
