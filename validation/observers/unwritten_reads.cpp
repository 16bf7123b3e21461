#include "validation/observers/unwritten_reads.h"

#include <algorithm>
#include <set>

#include "impl/sync/memory_names.h"

namespace ulpgate {
namespace {

// No observer sees a write through a bare pointer, but what it leaves is no poison.
bool holds_poison(byte_range bytes) {
  return std::all_of(bytes.first, bytes.end,
                     [](std::byte each) { return each == std::byte{poison & 0xff} || each == std::byte{poison >> 8}; });
}

}  // namespace

class unwritten_reads::of_block final : public observer {
 public:
  of_block(const core& state, unwritten_reads& launch) : state_(state), launch_(launch) {
    const local_view whole = state.memory.whole();
    local_.assign({whole.data, whole.data + whole.bytes}, {});
  }

  void before(const issued_call& call) override {
    ++launch_.calls_seen_;
    for (const access& operand : call.accesses) {
      if (operand.is_absent() || operand.how == use::write || operand.how == use::scratch) continue;
      const interval_set& unwritten = unwritten_of(operand);
      if (!unwritten.touches(operand.extent()) || (!is_new(call.from) && !substitutes(call.from))) continue;
      if (!substitutes(call.from) && was_seen(operand, seen_read_[{call.from.site.file, call.from.site.line}]))
        continue;
      operand.for_each_range([&](byte_range bytes) {
        unwritten.for_each_in(bytes, [&](byte_range common, std::monostate) { on_read(call.from, operand, common); });
      });
    }
  }

  // The kernel uses a reference after this returns, so what it was shown has to stay.
  void after(const issued_call& call) override {
    for (const access& operand : call.accesses) {
      if (operand.is_absent() || operand.how == use::read || operand.how == use::scratch) continue;
      interval_set& unwritten = unwritten_of(operand);
      if (!unwritten.touches(operand.extent()) || was_seen(operand, seen_written_)) continue;
      operand.for_each_range([&](byte_range bytes) {
        if (unwritten.touches(bytes)) unwritten.erase(bytes);
      });
    }
    for (const replaced_bytes& each : replaced_) {
      each.unwritten->for_each_in({each.first, each.first + each.old.size()}, [&](byte_range bytes, std::monostate) {
        std::copy_n(each.old.begin() + (bytes.first - each.first), bytes.size(), bytes.first);
      });
    }
    replaced_.clear();
  }

 private:
  struct replaced_bytes {
    const interval_set* unwritten;
    std::byte* first;
    std::vector<std::byte> old;
  };

  interval_set& unwritten_of(const access& operand) { return operand.global != nullptr ? launch_.global_ : local_; }

  // Memory never becomes unwritten again, so a loop need not go through the many ranges of the same lanes twice.
  static bool was_seen(const access& operand, std::set<kept_lanes>& seen) {
    return operand.lanes_with_gaps() != nullptr && !seen.emplace(*operand.lanes_with_gaps()).second;
  }

  bool substitutes(const caller& from) const { return std::ranges::count(launch_.substitution_.sites, from.site) != 0; }
  bool is_new(const caller& from) const {
    return std::ranges::none_of(launch_.reads_,
                                [&](const unwritten_read& each) { return each.from.site == from.site; });
  }

  void on_read(const caller& from, const access& operand, byte_range bytes) {
    if ((!substitutes(from) && !is_new(from)) || !holds_poison(bytes)) return;
    if (is_new(from))
      launch_.reads_.push_back(
          {from, state_.block_index, memory_text(state_, operand, bytes), operand.global != nullptr});
    if (!substitutes(from)) return;
    const std::uint16_t pattern = launch_.substitution_.pattern;
    replaced_.push_back({&unwritten_of(operand), bytes.first, {bytes.first, bytes.end}});
    for (std::byte* at = bytes.first; at != bytes.end; ++at)
      *at = static_cast<std::byte>(pattern >> (reinterpret_cast<std::uintptr_t>(at) % 2 * 8));
  }

  const core& state_;
  unwritten_reads& launch_;
  interval_set local_;
  std::map<std::pair<const void*, int>, std::set<kept_lanes>> seen_read_;  // By line.
  std::set<kept_lanes> seen_written_;
  std::vector<replaced_bytes> replaced_;  // For the current call.
};

unwritten_reads::unwritten_reads(const std::vector<byte_range>& unwritten_global, substitution other_contents)
    : substitution_(std::move(other_contents)) {
  for (const byte_range bytes : unwritten_global) {
    if (bytes.size() != 0) global_.assign(bytes, {});
  }
}

std::unique_ptr<observer> unwritten_reads::watch(core& state) { return std::make_unique<of_block>(state, *this); }

}  // namespace ulpgate
