// Allocations of global memory, and the copies to and from the unified buffer.
#include "impl/core/global_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <new>
#include <utility>

#include "impl/core/core.h"

namespace ulpgate {
namespace {

// Each allocation lies between two inaccessible margins, so a pointer that a kernel has moved out of it is still
// known to belong to it.
struct reservation {
  std::size_t margin;
  std::int64_t padded_bytes;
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

void check_copy(const caller& from, std::int64_t bytes) {
  if (bytes < 0) fault(from, "the count must not be negative");
  if (bytes % block_bytes != 0) {
    fault(from, "the count must be aligned to {} bytes, but covers {}; the device would drop the last {}", block_bytes,
          bytes, bytes % block_bytes);
  }
}

void check_global(const caller& from, const char* role, const global_view& view, std::int64_t bytes) {
  if (view.data == nullptr) fault(from, "{} has no memory: call SetGlobalBuffer first", role);
  if (bytes == 0) return;
  if (view.first > 0) fault(from, "{} is out of bounds: it starts {} bytes before its global memory", role, view.first);
  if (bytes > view.end)
    fault(from, "{} is out of bounds: the copy ends {} bytes past its global memory", role, bytes - view.end);
}

}  // namespace

global_allocation::global_allocation(std::size_t bytes) {
  const reservation entry{(bytes / margin_unit + 1) * margin_unit,
                          divide_up(static_cast<std::int64_t>(bytes), block_bytes) * block_bytes};
  void* start = mmap(nullptr, entry.span(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  data_ = static_cast<std::uint8_t*>(start) + entry.margin;
  if (mprotect(data_, entry.padded_bytes, PROT_READ | PROT_WRITE) != 0) {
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
  munmap(data_ - found->second.margin, found->second.span());
  registry().erase(found);
}

global_allocation::global_allocation(global_allocation&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

global_allocation& global_allocation::operator=(global_allocation&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

global_view view_global(void* data, std::int64_t bytes) {
  global_view view{static_cast<std::byte*>(data)};
  if (bytes >= 0) view = {view.data, 0, bytes};

  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const std::scoped_lock lock(registry_mutex);
  if (const auto found = find_reservation(address); found != registry().end()) {
    const auto first = static_cast<std::int64_t>(found->first + found->second.margin - address);
    const std::int64_t end = first + found->second.padded_bytes;
    view.first = std::max(view.first, first);
    // A size that ends in the last block may use the padding.
    view.end = view.end > end - block_bytes ? end : view.end;
  }
  return view;
}

void copy_in(const caller& from, const local_view& to, const global_view& source, std::int64_t bytes) {
  check_copy(from, bytes);
  check_tensor(core::current(from), from, "dst", to, bytes);
  check_global(from, "src", source, bytes);
  std::memcpy(to.data, source.data, bytes);
}

void copy_out(const caller& from, const global_view& to, const local_view& source, std::int64_t bytes) {
  check_copy(from, bytes);
  check_tensor(core::current(from), from, "src", source, bytes);
  check_global(from, "dst", to, bytes);
  std::memcpy(to.data, source.data, bytes);
}

void copy_local(const caller& from, const local_view& to, const local_view& source, std::int64_t bytes) {
  check_copy(from, bytes);
  const core& state = core::current(from);
  check_tensor(state, from, "dst", to, bytes);
  check_tensor(state, from, "src", source, bytes);
  if (to.data == source.data) return;
  if (overlap(to.data, bytes, source.data, bytes)) fault(from, "dst and src overlap");
  std::memcpy(to.data, source.data, bytes);
}

}  // namespace ulpgate
