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

template <typename T, typename U, bool isReuseSource, const WelfordUpdateConfig& config>
void update_welford(const ulpgate::call_site& site, const ulpgate::welford_tensors& tensors,
                    const WelfordUpdateParam& para) {
  ULPGATE_REQUIRE(WelfordUpdate, T);
  static_assert(std::is_same_v<U, float>, "WelfordUpdate keeps its state in float");
  ulpgate::run_welford_update({"WelfordUpdate", site}, tensors,
                              {ulpgate::element_type<T>, para.rnLength, para.abLength, para.abComputeLength, para.nRec,
                               isReuseSource, config.isInplace});
}

template <typename T, typename U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                   const WelfordUpdateParam& para, ULPGATE_SITE) {
  update_welford<T, U, isReuseSource, config>(
      site, {outputMean.view(), outputVariance.view(), inputMean.view(), inputVariance.view(), &inputX.view(), nullptr},
      para);
}

template <typename T, typename U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U>& outputMean, const LocalTensor<U>& outputVariance,
                   const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance, const LocalTensor<T>& inputX,
                   const LocalTensor<std::uint8_t>& sharedTmpBuffer, const WelfordUpdateParam& para, ULPGATE_SITE) {
  update_welford<T, U, isReuseSource, config>(site,
                                              {outputMean.view(), outputVariance.view(), inputMean.view(),
                                               inputVariance.view(), &inputX.view(), &sharedTmpBuffer.view()},
                                              para);
}

// T is a parameter so that a chip without this function refuses only a call of it.
template <const WelfordFinalizeConfig& config, typename T = float>
void finalize_welford(const ulpgate::call_site& site, const ulpgate::welford_tensors& tensors,
                      const WelfordFinalizePara& para) {
  ULPGATE_REQUIRE(WelfordFinalize, T);
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.library == ulpgate::workplace::registers || !config.isCorrection,
                          "WelfordFinalize of float with a correction");
  ulpgate::run_welford_finalize({"WelfordFinalize", site}, tensors, ulpgate::settings_of<config.isCorrection>(para));
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     WelfordFinalizePara& para, ULPGATE_SITE) {
  finalize_welford<config>(
      site, {outputMean.view(), outputVariance.view(), inputMean.view(), inputVariance.view(), nullptr, nullptr}, para);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<std::uint8_t>& sharedTmpBuffer, WelfordFinalizePara& para, ULPGATE_SITE) {
  finalize_welford<config>(site,
                           {outputMean.view(), outputVariance.view(), inputMean.view(), inputVariance.view(), nullptr,
                            &sharedTmpBuffer.view()},
                           para);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<std::int32_t>& counts, WelfordFinalizePara& para, ULPGATE_SITE) {
  finalize_welford<config>(
      site, {outputMean.view(), outputVariance.view(), inputMean.view(), inputVariance.view(), &counts.view(), nullptr},
      para);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float>& outputMean, const LocalTensor<float>& outputVariance,
                     const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,
                     const LocalTensor<std::int32_t>& counts, const LocalTensor<std::uint8_t>& sharedTmpBuffer,
                     WelfordFinalizePara& para, ULPGATE_SITE) {
  finalize_welford<config>(site,
                           {outputMean.view(), outputVariance.view(), inputMean.view(), inputVariance.view(),
                            &counts.view(), &sharedTmpBuffer.view()},
                           para);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
