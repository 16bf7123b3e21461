#include "impl/framework/program_memory.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "framework/program.h"
#include "impl/core/global_memory.h"
#include "impl/framework/program_faults.h"

namespace ulpgate {
namespace {

// A size above this is a negative number, or was never set.
constexpr std::size_t most_bytes = std::size_t{1} << 40;

struct entry {
  program_allocation allocation;
  global_allocation memory;
};

std::mutex entries_mutex;

// Never destroyed, since a program's own static objects may free memory as it ends.
std::map<const void*, entry>& entries() {
  static auto* all = new std::map<const void*, entry>;
  return *all;
}

program_allocation* find(const void* address) {
  const auto after = entries().upper_bound(address);
  if (after == entries().begin()) return nullptr;
  program_allocation& found = std::prev(after)->second.allocation;
  return address <= found.start + found.bytes ? &found : nullptr;
}

}  // namespace

void* allocate(const caller& from, memory_side side, std::size_t bytes) {
  if (bytes > most_bytes) end_for_misuse(from, fmt::format("{} bytes are more than any device has", bytes));
  try {
    global_allocation memory(bytes);
    std::uint8_t* start = memory.address();
    const std::scoped_lock lock(entries_mutex);
    entries().emplace(start, entry{{side, start, bytes}, std::move(memory)});
    return start;
  } catch (const std::bad_alloc&) {
    end_for_misuse(from, fmt::format("this host has no room for {} more bytes", bytes));
  }
}

void release(const caller& from, memory_side side, void* address) {
  if (address == nullptr) return;
  const std::scoped_lock lock(entries_mutex);
  const auto found = entries().find(address);
  if (found == entries().end()) end_for_misuse(from, "no allocation starts at this address; was it freed before?");
  if (found->second.allocation.side != side)
    end_for_misuse(from, side == memory_side::host ? "this is device memory, which aclrtFree frees"
                                                   : "this is host memory, which aclrtFreeHost frees");
  entries().erase(found);
}

void* allocate_on_device(const caller& from, std::size_t bytes) { return allocate(from, memory_side::device, bytes); }
void free_on_device(const caller& from, void* address) { release(from, memory_side::device, address); }

std::optional<program_allocation> allocation_at(const void* address) {
  const std::scoped_lock lock(entries_mutex);
  const program_allocation* found = find(address);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

void note_launch_on(const void* address, const call_site& launch) {
  const std::scoped_lock lock(entries_mutex);
  if (program_allocation* found = find(address)) found->unawaited_launch = launch;
}

void note_wait_for_device() {
  const std::scoped_lock lock(entries_mutex);
  for (auto& [start, each] : entries()) each.allocation.unawaited_launch.reset();
}

}  // namespace ulpgate
