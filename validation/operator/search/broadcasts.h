// The broadcasts that an operator's host code shows it is meant for.
#pragma once

#include "validation/operator/experiment/planner.h"

namespace ulpgate {

// Of the input's element that broadcasting gives to an element of the output.
std::uint64_t broadcast_index(const shape_type& input, const shape_type& output, std::uint64_t index);

// Each has one open input of `whole` with some axes of 1 or without its leading axes. One is returned only if the
// tiling function accepts it, and either plans for it in a way of its own or refuses a shape that cannot broadcast, and
// if the reference takes it as a broadcast.
std::vector<planned_call> meant_broadcasts(const experiment& trial, const call_shapes& whole);

}  // namespace ulpgate
