// Finds the tensors in the pickle of a PyTorch archive. It reads the pickle as data, and calls nothing.
#pragma once

#include "validation/files/tensor.h"

namespace ulpgate {

struct pickled_tensor {
  std::string name;           // The keys and indices that lead to it, joined by dots.
  std::string storage_class;  // Or the dtype, where the storage has none.
  std::string storage_key;
  std::uint64_t offset = 0;
  shape_type shape;
  shape_type strides;
  std::string_view refusal;  // Why it cannot be read. That matters only if it is the one that is asked for.
};

std::vector<pickled_tensor> tensors_in_pickle(std::string_view pickle);

}  // namespace ulpgate
