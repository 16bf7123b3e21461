// Finds the elements of an output that a kernel never wrote.
//
// An output starts out filled with a pattern. A kernel may compute that very value, so an element counts as unwritten
// only if it also keeps another pattern in a second launch.
#pragma once

#include "impl/core/unified_buffer.h"
#include "validation/tensors/host_tensor.h"

namespace ulpgate {

constexpr std::uint16_t first_fill_pattern = poison;
constexpr std::uint16_t second_fill_pattern = 0x7faa;

// The bits of a value in memory that is filled with `pattern`.
std::uint64_t filled_value(dtype type, std::uint16_t pattern);

// A quick test of whether the second launch is needed.
bool may_be_unwritten(const host_tensor& output);

struct unwritten_elements {
  std::uint64_t count = 0;
  std::uint64_t lowest_index = 0;
};

// From the same output of the two launches.
unwritten_elements find_unwritten(const host_tensor& first, const host_tensor& second);

}  // namespace ulpgate
