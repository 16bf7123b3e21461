// Type traits and the functions of the scalar unit.
#pragma once

#include "ascendc/declaring.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

constexpr std::uint32_t DivCeil(std::uint32_t a, std::uint32_t b) { return (a + b - 1) / b; }
constexpr std::uint32_t Ceil(std::uint32_t a, std::uint32_t b) { return DivCeil(a, b); }
constexpr std::uint32_t AlignUp(std::uint32_t a, std::uint32_t b) { return DivCeil(a, b) * b; }
constexpr std::int32_t CeilDivision(std::int32_t a, std::int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr std::int16_t GetDataBlockSizeInBytes() { return ulpgate::block_bytes; }

template <typename T>
constexpr float ToFloat(const T& value) {
  return static_cast<float>(value);
}

// To nearest even.
constexpr bfloat16_t ToBfloat16(float value) { return value; }

template <typename T, typename U>
using IsSameType = std::is_same<T, U>;

template <typename T, typename... Types>
constexpr bool SupportType() {
  return (std::is_same_v<T, Types> || ...);
}

// Printing is left out: a sweep launches a kernel hundreds of times.
template <typename... Arguments>
void PRINTF(const Arguments&...) {}
template <typename... Arguments>
void DumpTensor(const Arguments&...) {}

namespace Std {
using std::conditional;
using std::conditional_t;
using std::enable_if;
using std::enable_if_t;
using std::false_type;
using std::integral_constant;
using std::is_integral;
using std::is_integral_v;
using std::is_same;
using std::is_same_v;
using std::true_type;

template <typename T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <typename T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}
}  // namespace Std

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
