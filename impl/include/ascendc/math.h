// The high-level functions of one input.
#pragma once

#include "ascendc/forms.h"
#include "impl/ops/high_level.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

// With and without a buffer and a count. The last arguments are the template's parameters after T, and `options` makes
// math_options of them.
#define ULPGATE_MATH(name, options, ...)                                                                          \
  template <typename T, __VA_ARGS__>                                                                              \
  void name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                                     \
            const LocalTensor<std::uint8_t>& sharedTmpBuffer, const std::uint32_t calCount, ULPGATE_SITE) {       \
    ULPGATE_REQUIRE(name, T);                                                                                     \
    ulpgate::run_math({{#name, site},                                                                             \
                       ulpgate::recipes::name,                                                                    \
                       options,                                                                                   \
                       dstTensor.view(),                                                                          \
                       srcTensor.view(),                                                                          \
                       &sharedTmpBuffer.view(),                                                                   \
                       calCount});                                                                                \
  }                                                                                                               \
  template <typename T, __VA_ARGS__>                                                                              \
  void name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                                     \
            const LocalTensor<std::uint8_t>& sharedTmpBuffer, ULPGATE_SITE) {                                     \
    ULPGATE_REQUIRE(name, T);                                                                                     \
    ulpgate::run_math({{#name, site},                                                                             \
                       ulpgate::recipes::name,                                                                    \
                       options,                                                                                   \
                       dstTensor.view(),                                                                          \
                       srcTensor.view(),                                                                          \
                       &sharedTmpBuffer.view(),                                                                   \
                       srcTensor.GetSize()});                                                                     \
  }                                                                                                               \
  template <typename T, __VA_ARGS__>                                                                              \
  void name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const std::uint32_t calCount,       \
            ULPGATE_SITE) {                                                                                       \
    ULPGATE_REQUIRE(name, T);                                                                                     \
    ulpgate::run_math(                                                                                            \
        {{#name, site}, ulpgate::recipes::name, options, dstTensor.view(), srcTensor.view(), nullptr, calCount}); \
  }                                                                                                               \
  template <typename T, __VA_ARGS__>                                                                              \
  void name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, ULPGATE_SITE) {                     \
    ULPGATE_REQUIRE(name, T);                                                                                     \
    ulpgate::run_math({{#name, site},                                                                             \
                       ulpgate::recipes::name,                                                                    \
                       options,                                                                                   \
                       dstTensor.view(),                                                                          \
                       srcTensor.view(),                                                                          \
                       nullptr,                                                                                   \
                       srcTensor.GetSize()});                                                                     \
  }                                                                                                               \
  ULPGATE_ADDRESSABLE(name)

template <typename T>
constexpr ulpgate::math_options usual_options(bool isReuseSource) {
  return {ulpgate::element_type<T>, isReuseSource};
}

#define ULPGATE_USUAL_MATH(name, ...) ULPGATE_MATH(name, usual_options<T>(isReuseSource), bool isReuseSource = false)
ULPGATE_FOR_EACH_USUAL_MATH_FUNCTION(ULPGATE_USUAL_MATH)
ULPGATE_MATH(Round, usual_options<T>(isReuseSource), bool isReuseSource = false)
ULPGATE_MATH(Silu, usual_options<T>(isReuseSource), bool isReuseSource = false)

enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
struct TanhConfig {
  TanhAlgo algo = TanhAlgo::INTRINSIC;
};
inline constexpr TanhConfig DEFAULT_TANH_CONFIG{};

template <typename T, TanhAlgo algo>
constexpr ulpgate::math_options tanh_options(bool isReuseSource) {
  static_assert(algo == TanhAlgo::INTRINSIC || ulpgate::target.has_config_algorithms,
                "Tanh with this Config is not available on " ULPGATE_ARCH_TEXT);
  return {ulpgate::element_type<T>, isReuseSource, algo == TanhAlgo::SUBSECTION_COMPENSATION};
}
ULPGATE_MATH(Tanh, (tanh_options<T, config.algo>(isReuseSource)), bool isReuseSource = false,
             const TanhConfig& config = DEFAULT_TANH_CONFIG)

template <typename T, bool highPerformance>
constexpr ulpgate::math_options gelu_options(bool highPrecision) {
  static_assert(!highPerformance, "Gelu with highPerformance is not available on " ULPGATE_ARCH_TEXT);
  ulpgate::math_options options{ulpgate::element_type<T>};
  options.precise = highPrecision;
  return options;
}
ULPGATE_MATH(Gelu, (gelu_options<T, highPerformance>(highPrecision)), bool highPrecision = false,
             bool highPerformance = false)

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
