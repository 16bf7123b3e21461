// A value for each range of bytes. Its cost is per range, whatever the length.
#pragma once

#include <algorithm>
#include <map>
#include <variant>

#include "impl/core/access.h"

namespace ulpgate {

template <class Value>
class interval_map {
 public:
  bool empty() const { return entries_.empty(); }
  std::size_t size() const { return entries_.size(); }
  void clear() { entries_.clear(); }

  void assign(byte_range bytes, const Value& value) {
    auto next = entries_.upper_bound(bytes.first);
    // A loop mostly takes the same range again, or the next one.
    if (next != entries_.begin()) {
      auto& [first, last] = *std::prev(next);
      if (first == bytes.first && last.end == bytes.end) return void(last.value = value);
      if (last.end >= bytes.first && last.value == value && (next == entries_.end() || next->first >= bytes.end)) {
        last.end = std::max(last.end, bytes.end);
        return void(absorb_next(std::prev(next)));
      }
    }
    const auto added = entries_.emplace_hint(cut_out(bytes), bytes.first, entry{bytes.end, value});
    absorb_next(added);
    if (added != entries_.begin()) absorb_next(std::prev(added));
  }

  void erase(byte_range bytes) { cut_out(bytes); }

  // Calls visit(the common bytes, their value), in order.
  template <class Visit>
  void for_each_in(byte_range bytes, Visit visit) const {
    auto at = entries_.upper_bound(bytes.first);
    if (at != entries_.begin() && std::prev(at)->second.end > bytes.first) --at;
    for (; at != entries_.end() && at->first < bytes.end; ++at)
      visit(byte_range{std::max(at->first, bytes.first), std::min(at->second.end, bytes.end)}, at->second.value);
  }

  bool touches(byte_range bytes) const {
    const auto next = entries_.lower_bound(bytes.end);
    return next != entries_.begin() && std::prev(next)->second.end > bytes.first;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& [first, rest] : entries_) visit(byte_range{first, rest.end}, rest.value);
  }

  // keep(value) may change it. Neighbours that become equal are joined.
  template <class Keep>
  void filter(Keep keep) {
    for (auto at = entries_.begin(); at != entries_.end();)
      at = keep(at->second.value) ? std::next(at) : entries_.erase(at);
    for (auto at = entries_.begin(); at != entries_.end();) {
      if (!absorb_next(at)) ++at;
    }
  }

 private:
  struct entry {
    std::byte* end;
    Value value;
  };
  using position = typename std::map<std::byte*, entry>::iterator;

  bool absorb_next(position at) {
    const auto next = std::next(at);
    if (next == entries_.end() || next->first != at->second.end || !(next->second.value == at->second.value))
      return false;
    at->second.end = next->second.end;
    entries_.erase(next);
    return true;
  }

  // Returns what follows the gap.
  position cut_out(byte_range bytes) {
    auto at = entries_.lower_bound(bytes.first);
    if (at != entries_.begin()) {
      entry& before = std::prev(at)->second;
      if (before.end > bytes.end) at = entries_.emplace_hint(at, bytes.end, before);
      before.end = std::min(before.end, bytes.first);
    }
    while (at != entries_.end() && at->second.end <= bytes.end) at = entries_.erase(at);
    if (at == entries_.end() || at->first >= bytes.end) return at;
    auto rest = entries_.extract(at++);
    rest.key() = bytes.end;
    return entries_.insert(at, std::move(rest));
  }

  std::map<std::byte*, entry> entries_;
};

using interval_set = interval_map<std::monostate>;

}  // namespace ulpgate
