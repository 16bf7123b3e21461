// ClampMax, ClampMin and Clamp.
#pragma once

#include "ascendc/forms.h"
#include "impl/ops/high_level.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

#define ULPGATE_ONE_BOUND(name, lower, upper)                                                               \
  template <typename T, bool isReuseSource = false>                                                         \
  void name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                               \
            const LocalTensor<std::uint8_t>& sharedTmpBuffer, const T scalar, const std::uint32_t calCount, \
            ULPGATE_SITE) {                                                                                 \
    ULPGATE_REQUIRE(name, T);                                                                               \
    const ulpgate::operand bound = ulpgate::scalar_operand(&scalar);                                        \
    ulpgate::run_clamp({{#name, site},                                                                      \
                        ulpgate::element_type<T>,                                                           \
                        dstTensor.view(),                                                                   \
                        srcTensor.view(),                                                                   \
                        lower,                                                                              \
                        upper,                                                                              \
                        &sharedTmpBuffer.view(),                                                            \
                        calCount});                                                                         \
  }                                                                                                         \
  template <typename T, bool isReuseSource = false>                                                         \
  void name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const T scalar,               \
            const std::uint32_t calCount, ULPGATE_SITE) {                                                   \
    ULPGATE_REQUIRE(name, T);                                                                               \
    const ulpgate::operand bound = ulpgate::scalar_operand(&scalar);                                        \
    ulpgate::run_clamp({{#name, site},                                                                      \
                        ulpgate::element_type<T>,                                                           \
                        dstTensor.view(),                                                                   \
                        srcTensor.view(),                                                                   \
                        lower,                                                                              \
                        upper,                                                                              \
                        nullptr,                                                                            \
                        calCount});                                                                         \
  }

ULPGATE_ONE_BOUND(ClampMax, nullptr, &bound)
ULPGATE_ONE_BOUND(ClampMin, &bound, nullptr)

struct ClampConfig {
  bool isReuseSource = false;
};
inline constexpr ClampConfig DEFAULT_CLAMP_CONFIG{};

template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, typename T, typename U, typename S>
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& min, const S& max, const std::uint32_t count,
           ULPGATE_SITE) {
  ULPGATE_REQUIRE(Clamp, T);
  const auto operand_of = [](const auto& bound) {
    using Bound = std::decay_t<decltype(bound)>;
    static_assert(std::is_same_v<Bound, T> || std::is_same_v<Bound, LocalTensor<T>>,
                  "each bound of Clamp must be a tensor or a scalar of exactly the element type");
    if constexpr (std::is_same_v<Bound, LocalTensor<T>>) {
      return ulpgate::operand{bound.view()};
    } else {
      return ulpgate::scalar_operand(&bound);
    }
  };
  const ulpgate::operand lower = operand_of(min);
  const ulpgate::operand upper = operand_of(max);
  ulpgate::run_clamp(
      {{"Clamp", site}, ulpgate::element_type<T>, dst.view(), src.view(), &lower, &upper, nullptr, count});
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
