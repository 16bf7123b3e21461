#include "validation/bench/eigen_peer.h"

#include <Eigen/Core>

namespace ulpgate::bench::ULPGATE_ISA {

void run_eigen(eigen_op op, float* result, const float* first, const float* second, std::ptrdiff_t count) {
  Eigen::Map<Eigen::ArrayXf> y(result, count);
  const Eigen::Map<const Eigen::ArrayXf> a(first, count);
  const Eigen::Map<const Eigen::ArrayXf> b(second, count);
  switch (op) {
    case eigen_op::exp: y = a.exp(); break;
    case eigen_op::ln: y = a.log(); break;
    case eigen_op::sqrt: y = a.sqrt(); break;
    case eigen_op::rsqrt: y = a.rsqrt(); break;
    case eigen_op::reciprocal: y = a.inverse(); break;
    case eigen_op::abs: y = a.abs(); break;
    case eigen_op::relu: y = a.max(0.0F); break;
    case eigen_op::add: y = a + b; break;
    case eigen_op::div: y = a / b; break;
  }
}

}  // namespace ulpgate::bench::ULPGATE_ISA
