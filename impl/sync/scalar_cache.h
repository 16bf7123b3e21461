// The cache through which a core's scalar unit reaches global memory. It is private, nothing keeps it coherent, copies
// bypass it, and it writes back whole lines. No line is taken to be evicted, and a tensor to start on a line.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "impl/sync/global_use.h"

namespace ulpgate {

class scalar_cache {
 public:
  static constexpr std::int64_t line_bytes = 64;
  using logger = std::function<void(byte_range, const global_use&)>;

  scalar_cache(const core& state, finding_list& findings, logger log)
      : state_(state), findings_(findings), log_(std::move(log)) {}

  void load_or_store(const caller& from, const access& element, const peer_clocks& peers);
  void check_copy(const caller& from, const access& operand);
  // With null, all lines.
  void clean(const global_view* line);
  // At a barrier or the kernel's end. The lines stay as they are.
  void log_dirty_lines();
  void note_writes_of_others(std::span<const logged_use> writes);

 private:
  struct line {
    const std::byte* allocation;
    peer_clocks peers;        // When it was loaded.
    std::uint64_t dirty = 0;  // A bit for each byte.
    std::uint64_t stale = 0;
    caller stored_by{};
    caller changed_by{};
    bool crossed_barrier = false;

    // Where a bare pointer's lines start is not known, so only the stored bytes count.
    std::uint64_t written_back() const { return allocation != nullptr && dirty != 0 ? ~std::uint64_t{0} : dirty; }
  };

  // Calls visit(start, line, a bit for each of the bytes) for the lines that are loaded.
  template <class Visit>
  void for_each_line(byte_range bytes, Visit visit);
  void log_dirty(std::byte* start, const line& held, bool is_cleaned);
  void report_stale(const caller& from, const access& element, const line& held);

  const core& state_;
  finding_list& findings_;
  logger log_;
  std::map<std::byte*, line> lines_;
};

// Whether copies see the cache is published only for some chips.
inline severity severity_of_dirty_line(const architecture& arch) {
  return arch.scalar_cache_is_documented ? severity::error : severity::warning;
}

constexpr const char* cleaning_call = "DataCacheCleanAndInvalid<T, CacheLine::ENTIRE_DATA_CACHE>(tensor)";

}  // namespace ulpgate
