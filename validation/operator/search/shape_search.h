// Chooses the shapes that faults hide in, for an operator whose shapes the user left open.
//
// The choice follows from the host code's plans and the kernel's longest load. It is limited by counted work and never
// by time, so it is the same on every host.
#pragma once

#include "validation/operator/search/accepted_shapes.h"

namespace ulpgate {

// At quick depth.
struct search_effort {
  std::uint64_t longest;  // The top of the ladder of lengths.
  std::uint64_t work;     // For each group of shapes, in elements.
};

// Calls `launch` once for each shape that it chooses. The host code has accepted it, or has faulted on it.
void search_shapes(experiment& trial, const accepted_shapes& accepted, search_effort effort,
                   const std::function<void(const call_shapes&)>& launch);

}  // namespace ulpgate
