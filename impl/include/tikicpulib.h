// The calls of the vendor's CPU debug mode, for a program that `ulpgate exec` or ulpgate_target_ascendc builds.
#pragma once

#ifndef ULPGATE_CORES  // Those builds start each source with prelude/program.h.
#error "tikicpulib.h needs a build by ulpgate exec or ulpgate_target_ascendc"
#endif

enum class KernelMode : std::uint8_t { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

inline void* GmAlloc(std::size_t size, ULPGATE_SITE) { return ulpgate::allocate_on_device({"GmAlloc", site}, size); }
inline void GmFree(void* ptr, ULPGATE_SITE) { ulpgate::free_on_device({"GmFree", site}, ptr); }

inline void SetKernelMode(KernelMode mode, ULPGATE_SITE) {
  if (mode == KernelMode::AIC_MODE) ulpgate::end_as_unmodelled({"SetKernelMode", site}, "the cube unit");
}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) static_cast<void>(TILING_KEY_VAR = (key))
#define ICPU_RUN_KF(kernel, blocks, ...)                                                                         \
  do {                                                                                                           \
    ::ulpgate::launch_of([&](auto... ulpgate_arguments) { kernel(ulpgate_arguments...); }, blocks)(__VA_ARGS__); \
    aclrtSynchronizeDevice();                                                                                    \
  } while (false)
