// The helpers of the vendor's operator libraries that both host code and kernels use.
#pragma once

#include <cstdint>

namespace Ops::Base {

// A divisor of 0 leaves the value as it is.
template <class T>
constexpr T FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}
template <class T>
constexpr T CeilDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor + (value % divisor != 0 && (value < 0) == (divisor < 0) ? 1 : 0);
}
template <class T>
constexpr T FloorAlign(T value, T unit) {
  return FloorDiv(value, unit) * unit;
}
template <class T>
constexpr T CeilAlign(T value, T unit) {
  return CeilDiv(value, unit) * unit;
}

// Only the host passes its context.
constexpr std::uint32_t GetUbBlockSize(const void* /*context*/ = nullptr) { return 32; }
constexpr std::uint32_t GetVRegSize(const void* /*context*/ = nullptr) { return 256; }

}  // namespace Ops::Base
