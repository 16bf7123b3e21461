// One step of a formula over arrays, in Eigen. Built once per instruction set, each with an Eigen of its own.
#pragma once

#include <cstddef>

#include "reference/formula/operation.h"

namespace ulpgate::reference {

// Each true value lies within radius[i] of value[i]. A null radius means that all are exact.
// A NaN value is certainly NaN. Otherwise an infinite or NaN radius means that nothing is known.
struct ball_array {
  const double* value = nullptr;
  const double* radius = nullptr;
};

// Sines and cosines of evenly spaced arguments can come from the sum rule, which is one of the shortcuts.
enum class sine_method : std::uint8_t { library, sum_rule };

// Writes `value`, and `radius` unless it returns true for an exact result.
using array_kernel = bool(const step& next, const ball_array* operands, double* value, double* radius,
                          std::ptrdiff_t count, sine_method sines);

namespace baseline {
array_kernel apply_to_arrays;
}  // namespace baseline
namespace avx2 {
array_kernel apply_to_arrays;
}  // namespace avx2

constexpr std::ptrdiff_t batch_length = 512;

}  // namespace ulpgate::reference
