// Calls that are too large for memory, for finding offsets that do not fit in 32 bits.
//
// Every block runs and every address is checked. Values exist and are computed only in a few windows of each tensor.
#pragma once

#include "validation/tensors/host_tensor.h"

namespace ulpgate {

struct element_span {
  std::uint64_t first;
  std::uint64_t count;
};

// In order. A short tensor is one window. A long one has them at its ends and at the same places modulo 2^28, so an
// offset that wraps at 2^31 or 2^32 elements or bytes leads from one window into another.
std::vector<element_span> windows_of(std::uint64_t elements);

// A sparse call's input holds a short pattern, which repeats throughout. This is the input's part at `place`.
host_tensor part_of_input(const host_tensor& pattern, element_span place);

// The same elements of every output.
struct computed_part {
  element_span place;
  std::vector<host_tensor> outputs;
};

struct sparse_results {
  std::vector<computed_part> parts;  // None unless the outputs have one size.
  std::string left_out;              // What else could not be checked, and why.
};

}  // namespace ulpgate
