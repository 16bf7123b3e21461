// WelfordFinalize, called as its documentation says to.
#pragma once

#include <algorithm>
#include <numeric>

#include "validation/suite/samples.h"
#include "validation/suite/series_builder.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

constexpr trait welford_trait = target.library == workplace::registers ? trait::welford_folded : trait::welford_chunked;
inline constexpr AscendC::WelfordFinalizeConfig with_correction{true};

struct finalize_choice {
  welford_path path;
  reference::statistic output;
  bool small_buffer = false;
};

// `counts` says how many samples each lane saw. Off the counts path, they take one value and then a smaller one.
template <class Para = AscendC::WelfordFinalizePara>
AscendC::LocalTensor<float> finalize(AscendC::TPipe& pipe, const AscendC::LocalTensor<float>& means,
                                     const AscendC::LocalTensor<float>& deviations, const std::vector<double>& counts,
                                     const finalize_choice& choice) {
  const auto length = static_cast<std::uint32_t>(counts.size());
  const auto rows = static_cast<std::uint32_t>(counts.front());
  const auto head = static_cast<std::uint32_t>(
      choice.path == welford_path::counts ? length : std::ranges::count(counts, counts.front()));
  const auto total = static_cast<float>(std::accumulate(counts.begin(), counts.end(), 0.0));
  Para para{rows,
            length,
            rows,
            head,
            head == length ? 0 : static_cast<std::uint32_t>(counts.back()),
            length - head,
            1 / static_cast<float>(length),
            1 / total};

  const auto mean = new_tensor<float>(pipe, 8);
  const auto variance = new_tensor<float>(pipe, 8);
  const auto scratch = new_tensor<std::uint8_t>(pipe, choice.small_buffer ? 1024 : 1024 + 8 * length);
  const auto call = [&]<const AscendC::WelfordFinalizeConfig & Config>() {
    if constexpr (target.accepts(api::WelfordFinalize, dtype::f32)) {
      if (choice.path != welford_path::counts)
        return AscendC::WelfordFinalize<false, Config>(mean, variance, means, deviations, scratch, para);
      AscendC::WelfordFinalize<false, Config>(mean, variance, means, deviations, tensor_of<std::int32_t>(pipe, counts),
                                              scratch, para);
    }
  };
  if (choice.output != reference::statistic::corrected_variance) {
    call.template operator()<AscendC::WFFINALIZE_DEFAULT_CFG>();
  } else if constexpr (requires { para.rRecWithCorrection; }) {
    para.rRecWithCorrection = 1 / (total - 1);
    call.template operator()<with_correction>();
  }
  return choice.output == reference::statistic::mean ? mean : variance;
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
