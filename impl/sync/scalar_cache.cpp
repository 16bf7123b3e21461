#include "impl/sync/scalar_cache.h"

#include <algorithm>

#include "impl/sync/memory_names.h"

namespace ulpgate {
namespace {

constexpr std::int64_t line_bytes = scalar_cache::line_bytes;

std::byte* start_of_line(std::byte* address, const std::byte* allocation) {
  return address -
         ((reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(allocation)) % line_bytes);
}

std::uint64_t bits_of(byte_range bytes, const std::byte* start) {
  const std::int64_t first = std::max<std::int64_t>(bytes.first - start, 0);
  const std::int64_t end = std::min<std::int64_t>(bytes.end - start, line_bytes);
  return ~std::uint64_t{0} >> (line_bytes - (end - first)) << first;
}

}  // namespace

template <class Visit>
void scalar_cache::for_each_line(byte_range bytes, Visit visit) {
  for (auto at = lines_.upper_bound(bytes.first - line_bytes); at != lines_.end() && at->first < bytes.end; ++at)
    visit(at->first, at->second, bits_of(bytes, at->first));
}

void scalar_cache::load_or_store(const caller& from, const access& element, const peer_clocks& peers) {
  const byte_range bytes = element.extent();
  const std::byte* allocation = element.global->allocation;
  for (std::byte* start = start_of_line(bytes.first, allocation); start < bytes.end; start += line_bytes) {
    line& held = lines_.try_emplace(start, line{allocation, peers}).first->second;
    const std::uint64_t bits = bits_of(bytes, start);
    if (element.how == use::read) {
      // What it sees is as old as the line.
      log_(bytes, {global_action::scalar_load, from, allocation, held.peers});
      if ((held.stale & bits) != 0) report_stale(from, element, held);
      held.stale &= ~bits;
      continue;
    }
    held.dirty |= bits;
    held.stored_by = from;
    if ((held.stale & ~held.dirty & held.written_back()) != 0) report_stale(from, element, held);
    held.stale &= ~held.written_back();
  }
}

void scalar_cache::report_stale(const caller& from, const access& element, const line& held) {
  findings_.add({finding_kind::stale_cache, severity::error, from}, state_.block_index, [&](finding& found) {
    found.other = source_of(held.changed_by);
    found.description = fmt::format(
        "{} {} {} {} a line that the scalar cache loaded before {} at {} changed it", from.name,
        element.how == use::read ? "reads" : "writes", memory_text(state_, element, element.extent()),
        element.how == use::read ? "from" : "into", held.changed_by.name, short_text_of(held.changed_by.site));
    found.advice = fmt::format("call {} before line {}", cleaning_call, found.at.line);
  });
}

void scalar_cache::check_copy(const caller& from, const access& operand) {
  if (lines_.empty()) return;
  operand.for_each_range([&](byte_range bytes) {
    for_each_line(bytes, [&](std::byte* start, line& held, std::uint64_t bits) {
      if ((bits & (operand.modifies() ? held.written_back() : held.dirty)) != 0) {
        findings_.add({finding_kind::dirty_cache, severity_of_dirty_line(state_.arch), from}, state_.block_index,
                      [&](finding& found) {
                        const byte_range common{std::max(bytes.first, start), std::min(bytes.end, start + line_bytes)};
                        found.other = source_of(held.stored_by);
                        found.description = fmt::format(
                            "{} {} {}, while the scalar cache holds what {} at {} stored in that line", from.name,
                            operand.modifies() ? "writes" : "reads", memory_text(state_, operand, common),
                            held.stored_by.name, short_text_of(held.stored_by.site));
                        found.advice = fmt::format("call {} before line {}", cleaning_call, found.at.line);
                      });
      } else if (operand.modifies()) {
        held.stale |= bits;
        held.changed_by = from;
      }
    });
  });
}

void scalar_cache::log_dirty(std::byte* start, const line& held, bool is_cleaned) {
  global_use stored{.action = global_action::scalar_store,
                    .from = held.stored_by,
                    .allocation = held.allocation,
                    .peers = held.peers,
                    .is_left_in_cache = held.crossed_barrier,
                    .is_cleaned = is_cleaned};
  for_each_run(start, held.dirty, [&](std::byte* first, std::int64_t count) { log_({first, first + count}, stored); });
  stored.action = global_action::write_back;
  stored.stored = held.dirty;
  for_each_run(start, held.written_back(), [&](std::byte* first, std::int64_t count) {
    log_({first, first + count}, stored);
  });
}

// The vendor says that an unaligned address covers only the rest of its line. The whole line avoids false alarms.
void scalar_cache::clean(const global_view* view) {
  const auto [first, end] = view == nullptr ? std::pair(lines_.begin(), lines_.end())
                                            : lines_.equal_range(start_of_line(view->data, view->allocation));
  for (auto at = first; at != end; ++at) log_dirty(at->first, at->second, true);
  lines_.erase(first, end);
}

void scalar_cache::log_dirty_lines() {
  for (auto& [start, held] : lines_) {
    log_dirty(start, held, false);
    held.crossed_barrier = held.dirty != 0;
  }
}

void scalar_cache::note_writes_of_others(std::span<const logged_use> writes) {
  if (lines_.empty()) return;
  for (const logged_use& write : writes) {
    if (write.block == state_.block_index || !write.is_cleaned) continue;
    for_each_line(write.bytes, [&](std::byte*, line& held, std::uint64_t bits) {
      held.stale |= bits & ~held.dirty;
      held.changed_by = write.from;
    });
  }
}

}  // namespace ulpgate
