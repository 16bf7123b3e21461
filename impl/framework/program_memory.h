// The allocations of a whole program, on the device and on the host, with their bounds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "impl/core/call_site.h"

namespace ulpgate {

enum class memory_side : std::uint8_t { host, device };

struct program_allocation {
  memory_side side;
  const std::uint8_t* start;
  std::size_t bytes;
  std::optional<call_site> unawaited_launch;  // It was an argument there, and the host has not waited since.
};

void* allocate(const caller& from, memory_side side, std::size_t bytes);
void release(const caller& from, memory_side side, void* address);

// The one that holds this address, or ends at it.
std::optional<program_allocation> allocation_at(const void* address);

void note_launch_on(const void* address, const call_site& launch);
// Any wait counts for all streams, which spares false alarms.
void note_wait_for_device();

}  // namespace ulpgate
