#include "impl/core/global_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <new>
#include <utility>

#include "impl/core/core.h"

namespace ulpgate {
namespace {

// Each allocation lies between two inaccessible margins, so a pointer that a kernel has moved out of it is still
// known to belong to it. It ends where the upper margin starts, so that an overrun through a bare pointer crashes.
struct reservation {
  std::size_t margin;
  std::int64_t bytes;
  std::int64_t spare_bytes;
  std::int64_t aligned_bytes() const { return divide_up(bytes, block_bytes) * block_bytes; }
  std::int64_t padded_bytes() const { return aligned_bytes() + spare_bytes; }
  std::size_t span() const { return 3 * margin; }
};

constexpr std::size_t margin_unit = std::size_t{1} << 24;

std::mutex registry_mutex;
std::map<std::uintptr_t, reservation>& registry() {  // By the start of the lower margin.
  static std::map<std::uintptr_t, reservation> all;
  return all;
}

auto find_reservation(std::uintptr_t address) {
  auto found = registry().upper_bound(address);
  if (found == registry().begin()) return registry().end();
  --found;
  return address - found->first < found->second.span() ? found : registry().end();
}

}  // namespace

global_allocation::global_allocation(std::size_t bytes, std::size_t spare_bytes) {
  const reservation entry{.margin = ((bytes + spare_bytes) / margin_unit + 1) * margin_unit,
                          .bytes = static_cast<std::int64_t>(bytes),
                          .spare_bytes = static_cast<std::int64_t>(spare_bytes)};
  void* start = mmap(nullptr, entry.span(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  std::uint8_t* end = static_cast<std::uint8_t*>(start) + 2 * entry.margin;
  data_ = end - entry.padded_bytes();
  const std::int64_t usable = divide_up(entry.padded_bytes(), getpagesize()) * getpagesize();
  if (mprotect(end - usable, usable, PROT_READ | PROT_WRITE) != 0) {
    munmap(start, entry.span());
    throw std::bad_alloc();
  }
  const std::scoped_lock lock(registry_mutex);
  registry().emplace(reinterpret_cast<std::uintptr_t>(start), entry);
}

global_allocation::~global_allocation() {
  if (data_ == nullptr) return;
  const std::scoped_lock lock(registry_mutex);
  const auto found = find_reservation(reinterpret_cast<std::uintptr_t>(data_));
  munmap(data_ + found->second.padded_bytes() - 2 * found->second.margin, found->second.span());
  registry().erase(found);
}

global_allocation::global_allocation(global_allocation&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

global_allocation& global_allocation::operator=(global_allocation&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

global_view view_global(void* data, std::int64_t bytes) {
  global_view view{static_cast<std::byte*>(data)};
  if (bytes >= 0 && (core::running == nullptr || !core::running->options.ignore_declared_sizes))
    view = {view.data, 0, bytes};

  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const std::scoped_lock lock(registry_mutex);
  if (const auto found = find_reservation(address); found != registry().end()) {
    const reservation& entry = found->second;
    const auto start = static_cast<std::int64_t>(found->first + 2 * entry.margin - address) - entry.padded_bytes();
    const std::int64_t spare = core::running == nullptr
                                   ? entry.spare_bytes
                                   : std::min<std::int64_t>(entry.spare_bytes, core::running->arch.spare_global_bytes);
    const std::int64_t aligned_end = start + entry.aligned_bytes();
    view.allocation = view.data + start;
    view.first = std::max(view.first, start);
    // A size that ends in the last block may use the padding.
    if (view.end > aligned_end - block_bytes) {
      view.end = aligned_end + spare;
      view.padding = view.end - start - entry.bytes;
    }
  }
  return view;
}

}  // namespace ulpgate
