// Block indices, the workspace, and the mask and saturation registers.
#pragma once

#include "ascendc/constants.h"

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

inline std::int64_t GetBlockIdx(ULPGATE_SITE) { return ulpgate::block_index({"GetBlockIdx", site}); }
inline std::int64_t GetBlockNum(ULPGATE_SITE) { return ulpgate::block_count({"GetBlockNum", site}); }

inline void Trap(ULPGATE_SITE) { ulpgate::report_fault({"Trap", site}, "the kernel stopped itself"); }
inline std::int64_t GetSystemCycle() { return 0; }

// The older libraries do not say.
constexpr std::uint32_t GetUBSizeInBytes() { return ulpgate::target_is(3003, 3113, 3510, 5102) ? TOTAL_UB_SIZE : 0; }
// A device gives less where SIMT code takes a part.
inline std::uint32_t GetRuntimeUBSize() { return GetUBSizeInBytes(); }

inline std::int64_t GetSubBlockIdx() { return 0; }
inline std::int64_t GetTaskRation() { return 1; }

// A kernel's `workspace` argument is the user's part already, so these need not be told where it is.
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace, ULPGATE_SITE) {
  GM_ADDR given = ulpgate::user_workspace({"GetUserWorkspace", site});
  return given != nullptr ? given : workspace;
}
inline GM_ADDR GetSysWorkSpacePtr(ULPGATE_SITE) { return GetUserWorkspace(nullptr, site); }
inline void SetSysWorkspace(GM_ADDR /*workspace*/) {}

enum class MaskMode : std::uint8_t { NORMAL, COUNTER };
constexpr std::uint64_t MASK_PLACEHOLDER = 0;
constexpr std::uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

inline void SetMaskCount(ULPGATE_SITE) { ulpgate::registers_of({"SetMaskCount", site}).mask.counter_mode = true; }
inline void SetMaskNorm(ULPGATE_SITE) { ulpgate::registers_of({"SetMaskNorm", site}).mask.counter_mode = false; }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(const std::uint64_t maskHigh, const std::uint64_t maskLow, ULPGATE_SITE) {
  ulpgate::mask_register& mask = ulpgate::registers_of({"SetVectorMask", site}).mask;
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

struct AscendCUtils {
  template <typename T>
  static void SetMask(std::int32_t len, ULPGATE_SITE) {
    SetVectorMask<T>(len, site);
  }
  template <typename T>
  static void SetMask(std::uint64_t maskHigh, std::uint64_t maskLow, ULPGATE_SITE) {
    SetVectorMask<T>(maskHigh, maskLow, site);
  }
  template <typename T>
  static void SetMaskCount(ULPGATE_SITE) {
    AscendC::SetMaskCount(site);
  }
  template <typename T>
  static void SetMaskNorm(ULPGATE_SITE) {
    AscendC::SetMaskNorm(site);
  }
  static constexpr std::int32_t GetC0Count(std::int32_t typeSize) { return ulpgate::block_bytes / typeSize; }
};

inline void InitSocState(ULPGATE_SITE) { ulpgate::reset_registers({"InitSocState", site}); }

// FLOAT governs half results and casts to bf16, and CAST the casts to integers. The model has no fp8, and its integer
// arithmetic always wraps.
enum class SaturationMode : std::uint8_t { FLOAT, FLOAT8, INT, CAST };

template <SaturationMode mode>
bool GetSaturationFlag(ULPGATE_SITE) {
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.has_saturation_flags && mode != SaturationMode::FLOAT8,
                          "GetSaturationFlag in this mode");
  const ulpgate::core_registers& registers = ulpgate::registers_of({"GetSaturationFlag", site});
  return mode == SaturationMode::FLOAT ? registers.saturating
                                       : mode == SaturationMode::CAST && registers.casts_saturate;
}

template <SaturationMode mode>
void SetSaturationFlag(bool enableSat, ULPGATE_SITE) {
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.has_saturation_flags && mode != SaturationMode::FLOAT8,
                          "SetSaturationFlag in this mode");
  ulpgate::core_registers& registers = ulpgate::registers_of({"SetSaturationFlag", site});
  if (mode == SaturationMode::FLOAT) registers.saturating = enableSat;
  if (mode == SaturationMode::CAST) registers.casts_saturate = enableSat;
  if (mode == SaturationMode::INT && enableSat)
    ulpgate::report_unavailable(site, "SetSaturationFlag of integer arithmetic is not available on " ULPGATE_ARCH_TEXT);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
