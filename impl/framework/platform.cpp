#include "framework/platform.h"

namespace ulpgate {

fe::PlatFormInfos& initial_platform() {
  static fe::PlatFormInfos platform;
  return platform;
}

fe::PlatFormInfos& tiling_platform() {
  thread_local fe::PlatFormInfos platform = initial_platform();
  return platform;
}

}  // namespace ulpgate
