// WelfordUpdate and WelfordFinalize.
#pragma once

#include "ascendc/forms.h"
#include "impl/ops/high_level.h"

namespace ulpgate {

template <bool Corrected, class Para>
constexpr welford_finalize_settings settings_of(const Para& para) {
  welford_finalize_settings settings{para.rnLength,        para.abLength,  para.headCount,
                                     para.headCountLength, para.tailCount, para.tailCountLength,
                                     para.abRec,           para.rRec,      para.rRec};
  if constexpr (Corrected) settings.variance_factor = para.rRecWithCorrection;
  return settings;
}

}  // namespace ulpgate

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

struct WelfordUpdateParam {
  std::uint32_t rnLength;
  std::uint32_t abLength;
  std::uint32_t abComputeLength;
  float nRec;
};

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool inplace = false) : isInplace(inplace) {}
  bool isInplace;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{};

struct WelfordFinalizePara {
  std::uint32_t rnLength;
  std::uint32_t abLength;
  std::uint32_t headCount;
  std::uint32_t headCountLength;
  std::uint32_t tailCount;
  std::uint32_t tailCountLength;
  float abRec;
  float rRec;
#if __NPU_ARCH__ == 3101 || __NPU_ARCH__ >= 3510
  float rRecWithCorrection = 0;
#endif
};

struct WelfordFinalizeConfig {
  constexpr WelfordFinalizeConfig(bool correction = false) : isCorrection(correction) {}
  bool isCorrection;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG{};

#define ULPGATE_WELFORD_STATE(U)                                                                        \
  const LocalTensor<U>&outputMean, const LocalTensor<U>&outputVariance, const LocalTensor<U>&inputMean, \
      const LocalTensor<U>&inputVariance
#define ULPGATE_WELFORD_TENSORS(extra, scratch) \
  { outputMean.view(), outputVariance.view(), inputMean.view(), inputVariance.view(), extra, scratch }
#define ULPGATE_SCRATCH_PARAMETER const LocalTensor<std::uint8_t>& sharedTmpBuffer

#define ULPGATE_WELFORD_UPDATE(parameters, scratch)                                                            \
  template <typename T, typename U, bool isReuseSource = false,                                                \
            const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>                                          \
  void WelfordUpdate(ULPGATE_WELFORD_STATE(U), ULPGATE_UNWRAP parameters, const WelfordUpdateParam& para,      \
                     ULPGATE_SITE) {                                                                           \
    ULPGATE_CHECK_TYPE(WelfordUpdate, count);                                                                  \
    static_assert(std::is_same_v<U, float>, "WelfordUpdate keeps its state in float");                         \
    ulpgate::run_welford_update({"WelfordUpdate", site}, ULPGATE_WELFORD_TENSORS(&inputX.view(), scratch),     \
                                {ulpgate::element_type<T>, para.rnLength, para.abLength, para.abComputeLength, \
                                 para.nRec, isReuseSource, config.isInplace});                                 \
  }

ULPGATE_WELFORD_UPDATE((const LocalTensor<T>& inputX), nullptr)
ULPGATE_WELFORD_UPDATE((const LocalTensor<T>& inputX, ULPGATE_SCRATCH_PARAMETER), &sharedTmpBuffer.view())

#define ULPGATE_WELFORD_FINALIZE(parameters, counts, scratch)                                           \
  template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>   \
  void WelfordFinalize(ULPGATE_WELFORD_STATE(float), ULPGATE_UNWRAP parameters, ULPGATE_SITE) {         \
    using T = std::conditional_t<isReuseSource, float, float>; /* Defers the check to the call. */      \
    ULPGATE_CHECK_TYPE(WelfordFinalize, count);                                                         \
    static_assert(ulpgate::target.library == ulpgate::workplace::registers || !config.isCorrection,     \
                  "WelfordFinalize of float with a correction is not available on " ULPGATE_ARCH_TEXT); \
    ulpgate::run_welford_finalize({"WelfordFinalize", site}, ULPGATE_WELFORD_TENSORS(counts, scratch),  \
                                  ulpgate::settings_of<config.isCorrection>(para));                     \
  }

ULPGATE_WELFORD_FINALIZE((WelfordFinalizePara & para), nullptr, nullptr)
ULPGATE_WELFORD_FINALIZE((ULPGATE_SCRATCH_PARAMETER, WelfordFinalizePara& para), nullptr, &sharedTmpBuffer.view())
ULPGATE_WELFORD_FINALIZE((const LocalTensor<std::int32_t>& counts, WelfordFinalizePara& para), &counts.view(), nullptr)
ULPGATE_WELFORD_FINALIZE((const LocalTensor<std::int32_t>& counts, ULPGATE_SCRATCH_PARAMETER,
                          WelfordFinalizePara& para),
                         &counts.view(), &sharedTmpBuffer.view())

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
