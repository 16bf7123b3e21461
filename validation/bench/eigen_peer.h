// Eigen's float arrays. Built once per instruction set, as the reference's are.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ulpgate::bench {

enum class eigen_op : std::uint8_t { exp, ln, sqrt, rsqrt, reciprocal, abs, relu, add, div };

using eigen_function = void(eigen_op op, float* result, const float* first, const float* second, std::ptrdiff_t count);

namespace baseline {
eigen_function run_eigen;
}  // namespace baseline
namespace avx2 {
eigen_function run_eigen;
}  // namespace avx2

}  // namespace ulpgate::bench
