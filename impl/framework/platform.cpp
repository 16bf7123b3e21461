#include "framework/platform.h"

namespace ulpgate {

fe::PlatFormInfos& tiling_platform() {
  thread_local fe::PlatFormInfos platform;
  return platform;
}

}  // namespace ulpgate
