// The values that pass between `ulpgate kernel` and a C++ reference. References include <ulpgate/reference.h>.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ulpgate {

// In row-major order. A complex number is two values.
struct reference_tensor {
  std::string name;
  std::vector<std::int64_t> shape;
  std::vector<double> values;  // An output has none until the reference asks for them.
  std::vector<double> scales;
};

struct reference_data {
  std::vector<reference_tensor> inputs;
  std::vector<reference_tensor> outputs;
  std::vector<reference_tensor> attributes;
};

}  // namespace ulpgate
