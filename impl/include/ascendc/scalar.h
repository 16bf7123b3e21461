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

template <bool condition, typename T, typename U>
using Conditional = std::conditional<condition, T, U>;

namespace Std {
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::false_type, std::true_type,
    std::integral_constant, std::bool_constant, std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v,
    std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_floating_point,
    std::is_floating_point_v, std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v,
    std::is_reference, std::is_reference_v, std::is_same, std::is_same_v, std::is_void, std::is_void_v, std::add_const,
    std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference, std::add_lvalue_reference_t,
    std::add_pointer, std::add_pointer_t, std::add_rvalue_reference, std::add_rvalue_reference_t, std::add_volatile,
    std::add_volatile_t, std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_pointer,
    std::remove_pointer_t, std::remove_reference, std::remove_reference_t, std::remove_volatile, std::remove_volatile_t;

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
