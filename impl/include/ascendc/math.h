// The high-level functions of one input.
#pragma once

#include "ascendc/forms.h"
#include "impl/ops/high_level.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

// `options` are the template's parameters after T, and `chosen` the fields of math_options that they set.
#define ULPGATE_MATH_FORM(name, options, chosen, parameters, scratch, elements)                                   \
  template <typename T, ULPGATE_UNWRAP options>                                                                   \
  void name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, ULPGATE_UNWRAP parameters) {        \
    ULPGATE_CHECK_TYPE(name, count);                                                                              \
    constexpr ulpgate::math_options variant{ulpgate::element_type<T>, ULPGATE_UNWRAP chosen};                     \
    ulpgate::run_math(                                                                                            \
        {{#name, site}, ulpgate::recipes::name, variant, dstTensor.view(), srcTensor.view(), scratch, elements}); \
  }

// With and without a buffer and a count.
#define ULPGATE_MATH_WITH(name, options, chosen)                                                                    \
  ULPGATE_MATH_FORM(name, options, chosen,                                                                          \
                    (const LocalTensor<std::uint8_t>& sharedTmpBuffer, const std::uint32_t calCount, ULPGATE_SITE), \
                    &sharedTmpBuffer.view(), calCount)                                                              \
  ULPGATE_MATH_FORM(name, options, chosen, (const LocalTensor<std::uint8_t>& sharedTmpBuffer, ULPGATE_SITE),        \
                    &sharedTmpBuffer.view(), srcTensor.GetSize())                                                   \
  ULPGATE_MATH_FORM(name, options, chosen, (const std::uint32_t calCount, ULPGATE_SITE), nullptr, calCount)         \
  ULPGATE_MATH_FORM(name, options, chosen, (ULPGATE_SITE), nullptr, srcTensor.GetSize())                            \
  ULPGATE_ADDRESSABLE(name)
#define ULPGATE_MATH(name) ULPGATE_MATH_WITH(name, (bool isReuseSource = false), (isReuseSource))

ULPGATE_MATH(Trunc)
ULPGATE_MATH(Floor)
ULPGATE_MATH(Ceil)
ULPGATE_MATH(Round)
ULPGATE_MATH(Sign)
ULPGATE_MATH(Log)
ULPGATE_MATH(Sigmoid)
ULPGATE_MATH(Silu)
ULPGATE_MATH(Sin)
ULPGATE_MATH(Cos)
ULPGATE_MATH(Erf)

enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
struct TanhConfig {
  TanhAlgo algo = TanhAlgo::INTRINSIC;
};
inline constexpr TanhConfig DEFAULT_TANH_CONFIG{};

template <TanhAlgo algo>
constexpr bool is_compensated() {
  static_assert(algo == TanhAlgo::INTRINSIC || ulpgate::target.has_config_algorithms,
                "Tanh with this Config is not available on " ULPGATE_ARCH_TEXT);
  return algo == TanhAlgo::SUBSECTION_COMPENSATION;
}
ULPGATE_MATH_WITH(Tanh, (bool isReuseSource = false, const TanhConfig& config = DEFAULT_TANH_CONFIG),
                  (isReuseSource, is_compensated<config.algo>()))

template <bool highPrecision, bool highPerformance>
constexpr bool is_precise_gelu() {
  static_assert(!highPerformance, "Gelu with highPerformance is not available on " ULPGATE_ARCH_TEXT);
  return highPrecision;
}
ULPGATE_MATH_WITH(Gelu, (bool highPrecision = false, bool highPerformance = false),
                  (false, is_precise_gelu<highPrecision, highPerformance>()))

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
