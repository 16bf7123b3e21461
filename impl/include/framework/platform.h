// What a tiling function may ask about the chip.
#pragma once

#include <cstdint>
#include <string>

namespace fe {

struct PlatFormInfos {
  int arch = 0;
  bool is_regbase = false;
  std::uint32_t cores = 0;
  std::uint32_t ub_bytes = 0;
  std::uint32_t system_workspace_bytes = 0;

  std::uint32_t GetCoreNum() const { return cores; }
  // The model has none of the platform file's texts, which mostly describe the cube unit.
  bool GetPlatformRes(const std::string& /*section*/, const std::string& /*key*/, std::string& /*value*/) const {
    return false;
  }
};

}  // namespace fe

namespace ulpgate {
// Of the tiling function that this thread is running.
fe::PlatFormInfos& tiling_platform();
// What that starts as on each thread. A whole program has one chip throughout.
fe::PlatFormInfos& initial_platform();
}  // namespace ulpgate

enum class NpuArch : std::uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xffff
};

namespace platform_ascendc {

enum class CoreMemType : std::uint8_t { L0_A, L0_B, L0_C, L1, L2, UB, HBM };

enum class SocVersion : std::uint16_t {
  ASCEND910 = 1001,
  ASCEND310P = 2002,
  ASCEND910B = 2201,
  ASCEND310B = 3002,
  KIRINX90 = 3003,
  ASCEND610Lite = 3102,
  KIRIN9030 = 3113,
  ASCEND950 = 3510,
  ASCEND910_95 = ASCEND950,
  MC62 = 5102,
  ASCEND910_93,  // The vendor reports these chips as ASCEND910B.
  RESERVED_VERSION
};

class PlatformAscendC {
 public:
  explicit PlatformAscendC(const fe::PlatFormInfos* platform) : platform_(*platform) {}

  std::uint32_t GetCoreNum() const { return platform_.cores; }
  std::uint32_t GetCoreNumAiv() const { return platform_.cores; }
  std::uint32_t GetCoreNumVector() const { return 0; }  // The separate vector cores of 2002 are not modelled.
  // From 2201 on, two vector cores share a cube core.
  std::uint32_t GetCoreNumAic() const {
    return platform_.arch == 2201 || platform_.is_regbase ? (platform_.cores + 1) / 2 : platform_.cores;
  }
  std::uint32_t GetLibApiWorkSpaceSize() const { return platform_.system_workspace_bytes; }
  std::uint32_t GetVecRegLen() const { return 256; }
  SocVersion GetSocVersion() const { return static_cast<SocVersion>(platform_.arch); }
  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(platform_.arch); }
  // Only the unified buffer is modelled.
  void GetCoreMemSize(CoreMemType type, std::uint64_t& size) const {
    size = type == CoreMemType::UB ? platform_.ub_bytes : 0;
  }

 private:
  fe::PlatFormInfos platform_;
};

struct PlatformAscendCManager {
  static PlatformAscendC* GetInstance(const char* /*socVersion*/ = nullptr) {
    thread_local PlatformAscendC current(&ulpgate::tiling_platform());
    return &(current = PlatformAscendC(&ulpgate::tiling_platform()));
  }
};

}  // namespace platform_ascendc
