// Flags, barriers and mutexes between the pipes of a core, and the calls by which cores wait for each other.
#pragma once

#include "ascendc/tensor.h"
#include "impl/core/sync_calls.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL };
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace ulpgate {

// The cube unit's pipes do nothing on a vector core.
constexpr bool is_modelled(pipe_t pipe) { return pipe != PIPE_M && pipe != PIPE_MTE1 && pipe != PIPE_ALL; }

constexpr pipe_id id_of(pipe_t pipe) {
  return pipe == PIPE_V      ? pipe_id::vector
         : pipe == PIPE_MTE2 ? pipe_id::mte2
         : pipe == PIPE_MTE3 ? pipe_id::mte3
                             : pipe_id::scalar;
}

template <class T>
T* global_element(const caller& from, T* address) {
  static_assert(std::is_integral_v<T>, "an access past the scalar cache is not available for this type");
  const global_view view = view_global(address, -1);
  if (view.first > 0 || view.end < std::int64_t{sizeof(T)}) report_fault(from, "addr is outside its allocation");
  return address;
}

}  // namespace ulpgate

inline void pipe_barrier(pipe_t pipe, ULPGATE_SITE) {
  if (pipe == PIPE_ALL) ulpgate::wait_for_all_pipes({"PipeBarrier", site});
  if (ulpgate::is_modelled(pipe)) ulpgate::wait_for_pipe({"PipeBarrier", site}, ulpgate::id_of(pipe));
}

inline void set_flag(pipe_t src, pipe_t dst, int id, ULPGATE_SITE) {
  if (ulpgate::is_modelled(src) && ulpgate::is_modelled(dst))
    ulpgate::set_pipe_flag({"SetFlag", site}, {ulpgate::id_of(src), ulpgate::id_of(dst)}, id);
}

inline void wait_flag(pipe_t src, pipe_t dst, int id, ULPGATE_SITE) {
  if (ulpgate::is_modelled(src) && ulpgate::is_modelled(dst))
    ulpgate::wait_for_pipe_flag({"WaitFlag", site}, {ulpgate::id_of(src), ulpgate::id_of(dst)}, id);
}

namespace AscendC {
inline namespace ULPGATE_ARCH_NAMESPACE {

using ulpgate::HardEvent;
using TEventID = std::int8_t;

inline void Barrier() {}  // It only keeps the compiler from moving code.

// The model's scalar accesses, and its launches, take effect in order anyway.
enum class MemDsbT : std::uint8_t { ALL, DDR, UB, SEQ };
template <MemDsbT memory>
void DataSyncBarrier() {}
inline void SetNextTaskStart() {}
inline void WaitPreTaskEnd() {}

template <pipe_t pipe>
void PipeBarrier(ULPGATE_SITE) {
  pipe_barrier(pipe, site);
}

template <HardEvent event>
void SetFlag(std::int32_t eventID, ULPGATE_SITE) {
  ulpgate::set_pipe_flag({"SetFlag", site}, ulpgate::pipes_of(event), eventID);
}

template <HardEvent event>
void WaitFlag(std::int32_t eventID, ULPGATE_SITE) {
  ulpgate::wait_for_pipe_flag({"WaitFlag", site}, ulpgate::pipes_of(event), eventID);
}

template <pipe_t src, pipe_t dst>
struct TQueSync {
  void SetFlag(TEventID id, ULPGATE_SITE) { set_flag(src, dst, id, site); }
  void WaitFlag(TEventID id, ULPGATE_SITE) { wait_flag(src, dst, id, site); }
};

// Before 3510 these compile, and do nothing.
using MutexID = std::uint8_t;
constexpr bool has_mutexes = ulpgate::target.queues == ulpgate::queue_signal::mutexes;

struct Mutex {
  template <pipe_t pipe>
  static void Lock(MutexID id, ULPGATE_SITE) {
    if (has_mutexes && ulpgate::is_modelled(pipe)) ulpgate::lock_mutex({"Mutex::Lock", site}, ulpgate::id_of(pipe), id);
  }
  template <pipe_t pipe>
  static void Unlock(MutexID id, ULPGATE_SITE) {
    if (has_mutexes && ulpgate::is_modelled(pipe))
      ulpgate::unlock_mutex({"Mutex::Unlock", site}, ulpgate::id_of(pipe), id);
  }
};

inline MutexID AllocMutexID(ULPGATE_SITE) {
  return has_mutexes ? static_cast<MutexID>(ulpgate::take_mutex_id({"AllocMutexID", site})) : 0;
}

inline void ReleaseMutexID(MutexID id, ULPGATE_SITE) {
  if (has_mutexes) ulpgate::release_mutex_id({"ReleaseMutexID", site}, id);
}

template <bool isAIVOnly = true>
void SyncAll(ULPGATE_SITE) {
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.has_hardware_barrier || sizeof(std::bool_constant<isAIVOnly>) == 0,
                          "SyncAll without workspaces");
  ulpgate::wait_for_all_blocks({"SyncAll", site});
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<std::int32_t>& gmWorkspace, const LocalTensor<std::int32_t>& ubWorkspace,
             const std::int32_t usedCores = 0, ULPGATE_SITE) {
  ULPGATE_REQUIRE_FEATURE(
      ulpgate::target.soft_sync != ulpgate::soft_barrier::none || sizeof(std::bool_constant<isAIVOnly>) == 0,
      "SyncAll with workspaces");
  ulpgate::wait_for_counters({"SyncAll", site}, {gmWorkspace.view(), ubWorkspace.view()}, usedCores);
}

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<std::int32_t>& gmWorkspace, const LocalTensor<std::int32_t>& ubWorkspace,
           std::int32_t blockIdx, std::int32_t eventID, ULPGATE_SITE) {
  ulpgate::set_block_signal({"IBSet", site}, {gmWorkspace.view(), ubWorkspace.view()}, blockIdx, eventID);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<std::int32_t>& gmWorkspace, const LocalTensor<std::int32_t>& ubWorkspace,
            std::int32_t blockIdx, std::int32_t eventID, ULPGATE_SITE) {
  ulpgate::wait_for_block_signal({"IBWait", site}, {gmWorkspace.view(), ubWorkspace.view()}, blockIdx, eventID);
}

// The other modes involve a cube core.
template <std::uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(std::uint16_t flagId, ULPGATE_SITE) {
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.has_cross_core_flags && modeId <= 1 && ulpgate::is_modelled(pipe),
                          "CrossCoreSetFlag in this mode or on this pipe");
  ulpgate::set_cross_core_flag({"CrossCoreSetFlag", site}, {modeId, ulpgate::id_of(pipe), flagId});
}

template <std::uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(std::uint16_t flagId, ULPGATE_SITE) {
  ULPGATE_REQUIRE_FEATURE(ulpgate::target.has_cross_core_flags && modeId <= 1, "CrossCoreWaitFlag in this mode");
  ulpgate::wait_for_cross_core_flag({"CrossCoreWaitFlag", site}, {modeId, ulpgate::id_of(pipe), flagId});
}

// Like any access through a pointer, these are not checked for races.
template <typename T>
T ReadGmByPassDCache(__gm__ T* addr, ULPGATE_SITE) {
  return __atomic_load_n(ulpgate::global_element({"ReadGmByPassDCache", site}, addr), __ATOMIC_ACQUIRE);
}

template <typename T>
void WriteGmByPassDCache(__gm__ T* addr, T value, ULPGATE_SITE) {
  __atomic_store_n(ulpgate::global_element({"WriteGmByPassDCache", site}, addr), value, __ATOMIC_RELEASE);
}

enum class CacheLine : std::uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : std::uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, ULPGATE_SITE) {
  if (dcciDst == DcciDst::CACHELINE_UB) return;
  ulpgate::clean_scalar_cache({"DataCacheCleanAndInvalid", site},
                              entireType == CacheLine::SINGLE_CACHE_LINE ? &dst.view() : nullptr);
}

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace AscendC
