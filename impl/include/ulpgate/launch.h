// Runs an Ascend C kernel on the architecture that __NPU_ARCH__ names.
#pragma once

#include "ascendc/target.h"
#include "impl/core/global_memory.h"
#include "impl/core/launch.h"
#include "impl/sync/finding.h"

namespace ulpgate {
inline namespace ULPGATE_ARCH_NAMESPACE {

// Calls `kernel` once per block. Throws kernel_fault if a check fails.
template <class Kernel>
void launch(std::int64_t block_dim, Kernel&& kernel, const launch_options& options = {}) {
  launch_on(
      target.id, block_dim, [&kernel] { kernel(); }, options);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate
