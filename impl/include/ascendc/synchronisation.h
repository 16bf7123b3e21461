// Barriers between cores, which are modelled, and between pipes, which are not: a core runs its calls in order, so
// these are neither needed nor checked.
#pragma once

#include "ascendc/tensor.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL };
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

inline void pipe_barrier(pipe_t) {}
inline void set_flag(pipe_t, pipe_t, int) {}
inline void wait_flag(pipe_t, pipe_t, int) {}

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

template <bool isAIVOnly = true>
void SyncAll(ULPGATE_SITE) {
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.has_hardware_barrier || sizeof(std::bool_constant<isAIVOnly>) == 0,
                          "SyncAll without workspaces");
  ulpgate::wait_for_all_blocks({"SyncAll", site});
}

// On a device this form passes counters through the two tensors.
template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<std::int32_t>& gmWorkspace, const LocalTensor<std::int32_t>& ubWorkspace,
             const std::int32_t usedCores = 0, ULPGATE_SITE) {
  ulpgate::wait_through_memory({"SyncAll", site}, gmWorkspace.view(), ubWorkspace.view(), usedCores);
}

using ulpgate::HardEvent;
using TEventID = std::int8_t;

inline void Barrier() {}
template <pipe_t pipe>
void PipeBarrier() {}
template <HardEvent event>
void SetFlag(std::int32_t /*eventID*/) {}
template <HardEvent event>
void WaitFlag(std::int32_t /*eventID*/) {}

template <pipe_t src, pipe_t dst>
struct TQueSync {
  void SetFlag(TEventID /*id*/) {}
  void WaitFlag(TEventID /*id*/) {}
};

// Nor is there a cache between a core and global memory.
enum class CacheLine : std::uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : std::uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& /*dst*/) {}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
