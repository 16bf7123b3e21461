#include "impl/sync/core_races.h"

#include <algorithm>
#include <tuple>

#include "impl/sync/memory_names.h"
#include "impl/sync/scalar_cache.h"

namespace ulpgate {
namespace {

using enum global_action;

// A flag's counter holds fewer.
constexpr std::int64_t most_pending_signals = 16;

// A store meets readers with its own bytes, and writers with its whole line.
constexpr bool conflict(global_action a, global_action b) {
  const auto is_read = [](global_action action) { return action == copy_in || action == scalar_load; };
  if (is_read(a) || is_read(b)) return is_read(a) != is_read(b) && a != write_back && b != write_back;
  return a != scalar_store && b != scalar_store && !(a == atomic && b == atomic);
}

bool precedes(const logged_use& a, const logged_use& b) { return b.peers && (*b.peers)[a.block][a.pipe()] >= a.when; }

const char* verb_of(const logged_use& each) {
  return each.is_read() ? "reads" : each.action == atomic ? "updates atomically" : "writes";
}

std::string advice_on(finding_kind kind, const logged_use& at, const logged_use& other) {
  if (kind == finding_kind::shared_cache_line)
    return "give each block whole lines of 64 bytes, or store the values in a local tensor and copy them with "
           "DataCopyPad";
  if (kind == finding_kind::dirty_cache)
    return fmt::format("call {} after the store, and before the barrier", cleaning_call);
  const std::string barrier = "call SyncAll() in every block between the two";
  if (other.action == scalar_store) return fmt::format("{}, and {} before it", barrier, cleaning_call);
  const bool may_be_a_tail =
      (at.is_rounded_up || other.is_rounded_up) &&
      std::min(at.bytes.end, other.bytes.end) - std::max(at.bytes.first, other.bytes.first) < block_bytes;
  return may_be_a_tail ? "copy only the block's own bytes, with DataCopyPad; or " + barrier
                       : barrier + ", or give each block its own bytes";
}

}  // namespace

void core_races::add(std::vector<logged_use> uses) {
  const std::scoped_lock lock(mutex_);
  std::ranges::move(uses, std::back_inserter(uses_));
}

void core_races::exempt(byte_range bytes) {
  const std::scoped_lock lock(mutex_);
  exempt_.assign(bytes, {});
}

void core_races::send(const block_signal& signal, peer_clocks clocks) {
  signals_[signal] = std::move(clocks);
  block_signal taken = signal;
  taken.sequence -= 2 * most_pending_signals;
  signals_.erase(taken);
}

void core_races::compare(const logged_use& a, const logged_use& b, finding_list& findings) const {
  const byte_range common{std::max(a.bytes.first, b.bytes.first), std::min(a.bytes.end, b.bytes.end)};
  if (a.block == b.block || precedes(a, b) || precedes(b, a) || exempt_.touches(common)) return;
  // The finding is at the reader, or else at the later line.
  const auto rank = [](const logged_use& each) {
    return std::tuple(each.is_read(), located(each.from.site).line, -each.block);
  };
  const logged_use& at = rank(a) > rank(b) ? a : b;
  const logged_use& other = &at == &a ? b : a;

  finding_kind kind = finding_kind::core_race;
  severity level = severity::error;
  if (at.action == write_back || other.action == write_back) kind = finding_kind::shared_cache_line;
  if (at.is_left_in_cache || other.is_left_in_cache) kind = finding_kind::dirty_cache;
  if (kind != finding_kind::core_race && at.action != other.action) level = severity_of_dirty_line(arch_);
  // A copy that rounds its length up often reads a little of its neighbour's part, and ignores it.
  if (at.is_read() && at.is_rounded_up && at.bytes.end - common.first < block_bytes) level = severity::warning;
  if (at.action == other.action && at.stored == other.stored && !rewrites.has_two_values(common))
    level = severity::note;

  findings.add({.kind = kind, .level = level, .at = at.from, .other_site = other.from.site}, at.block,
               [&](finding& found) {
                 found.other = source_of(other.from);
                 const std::string bytes = global_text(options_, at.allocation, common);
                 const std::string second = fmt::format("{} at {}", other.from.name, short_text_of(other.from.site));
                 found.description =
                     kind == finding_kind::shared_cache_line
                         ? fmt::format(
                               "{} writes into the cache line of {}, and so does {} in block {}; the scalar cache "
                               "writes back the whole line",
                               at.from.name, bytes, second, other.block)
                         : fmt::format("{} {} {}, which {} {} in block {}, {}", at.from.name, verb_of(at), bytes,
                                       second, verb_of(other), other.block,
                                       kind == finding_kind::dirty_cache
                                           ? "and a scalar store was not cleaned from its cache before the barrier"
                                           : "with no barrier between");
                 if (level == severity::note) found.description += "; the values are the same";
                 found.advice = advice_on(kind, at, other);
               });
}

void core_races::close_interval(finding_list& findings) {
  std::ranges::sort(uses_, {}, [](const logged_use& each) {
    return std::tuple(each.bytes.first, each.block, each.action, each.bytes.end, each.when);
  });
  std::vector<const logged_use*> open[global_action_count];  // Those that may reach the next one.
  for (const logged_use& next : uses_) {
    for (int action = 0; action < global_action_count; ++action) {
      if (!conflict(static_cast<global_action>(action), next.action)) continue;
      std::erase_if(open[action], [&](const logged_use* each) { return each->bytes.end <= next.bytes.first; });
      for (const logged_use* each : open[action]) compare(*each, next, findings);
    }
    // Where all blocks do the same, two of them stand for the rest, so the work stays linear.
    std::vector<const logged_use*>& alike = open[static_cast<int>(next.action)];
    const auto stands_for_it = [&](const logged_use* each) {
      return signals_.empty() && each->bytes.end >= next.bytes.end && static_cast<const global_use&>(*each) == next;
    };
    const std::size_t count = alike.size();
    if (count < 2 || alike[count - 1]->block == alike[count - 2]->block || !stands_for_it(alike[count - 1]) ||
        !stands_for_it(alike[count - 2]))
      alike.push_back(&next);
  }
  last_writes_.clear();
  std::ranges::copy_if(uses_, std::back_inserter(last_writes_),
                       [](const logged_use& each) { return !each.is_read() && each.action != write_back; });
  std::erase_if(uses_, [](const logged_use& each) { return !each.skips_barriers; });
  if (uses_.empty()) rewrites.clear();
}

}  // namespace ulpgate
