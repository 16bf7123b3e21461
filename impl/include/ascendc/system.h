// Block indices, barriers, and the mask and saturation registers.
#pragma once

#include "ascendc/target.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL };

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline std::int64_t GetBlockIdx(ULPGATE_SITE) { return ulpgate::block_index({"GetBlockIdx", site}); }
inline std::int64_t GetBlockNum(ULPGATE_SITE) { return ulpgate::block_count({"GetBlockNum", site}); }

template <bool isAIVOnly = true>
void SyncAll(ULPGATE_SITE) {
  ulpgate::wait_for_all_blocks({"SyncAll", site});
}

// A core runs its calls in order, so synchronisation between pipes is neither needed nor checked.
template <pipe_t pipe>
void PipeBarrier() {}

enum class MaskMode : std::uint8_t { NORMAL, COUNTER };
constexpr std::uint64_t MASK_PLACEHOLDER = 0;
constexpr std::uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

inline void SetMaskCount(ULPGATE_SITE) { ulpgate::current_mask({"SetMaskCount", site}).counter_mode = true; }
inline void SetMaskNorm(ULPGATE_SITE) { ulpgate::current_mask({"SetMaskNorm", site}).counter_mode = false; }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(const std::uint64_t maskHigh, const std::uint64_t maskLow, ULPGATE_SITE) {
  ulpgate::mask_register& mask = ulpgate::current_mask({"SetVectorMask", site});
  mask.high = maskHigh;
  mask.low = maskLow;
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(std::int32_t len, ULPGATE_SITE) {
  if (len < 0) ulpgate::report_fault({"SetVectorMask", site}, "the length must not be negative");
  if constexpr (mode == MaskMode::COUNTER) {
    SetVectorMask<T, mode>(0, static_cast<std::uint64_t>(len), site);
  } else {
    ulpgate::set_mask_lanes({"SetVectorMask", site}, len);
  }
}

inline void ResetMask(ULPGATE_SITE) { SetVectorMask<float>(~0ULL, ~0ULL, site); }

enum class SaturationMode : std::uint8_t { FLOAT };

template <SaturationMode mode>
void SetSaturationFlag(bool enableSat, ULPGATE_SITE) {
  static_assert(mode == SaturationMode::FLOAT && ulpgate::target.can_switch_saturation,
                "SetSaturationFlag is not available on " ULPGATE_ARCH_TEXT);
  ulpgate::saturation_flag({"SetSaturationFlag", site}) = enableSat;
}

template <SaturationMode mode>
bool GetSaturationFlag(ULPGATE_SITE) {
  return ulpgate::saturation_flag({"GetSaturationFlag", site});
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
