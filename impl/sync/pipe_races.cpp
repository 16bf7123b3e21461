#include "impl/sync/pipe_races.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "impl/sync/memory_names.h"

namespace ulpgate {
namespace {

using enum pipe_id;

// It is not published whether a vector or scalar read can still be under way when a later call writes.
severity severity_of(pipe_id earlier, use how, pipe_id later) {
  return how == use::read && (earlier == scalar || (earlier == vector && later == vector)) ? severity::warning
                                                                                           : severity::error;
}

const char* verb_of(use how) { return how == use::read ? "reads" : how == use::atomic ? "updates" : "writes"; }

const char* remark_on(buffer_state state) {
  switch (state) {
    case buffer_state::free: return "the tensor was freed before, by FreeTensor";
    case buffer_state::queued: return "the tensor is still in its queue, since DeQue has not returned it";
    case buffer_state::held: break;
  }
  return "";
}

std::string remark_on(const queue_buffer& buffer, pipe_pair racing) {
  if (buffer.state != buffer_state::held) return std::string("; ") + remark_on(buffer.state);
  const auto is_among = [](pipe_id pipe, pipe_pair pair) { return pipe == pair.source || pipe == pair.target; };
  if (racing.source == racing.target || is_among(scalar, racing) ||
      (is_among(racing.source, buffer.pipes) && is_among(racing.target, buffer.pipes)))
    return "";
  const char* right = !is_among(vector, racing) ? "TQueBind<VECIN, VECOUT>"
                      : is_among(mte2, racing)  ? "TQue<VECIN>"
                                                : "TQue<VECOUT>";
  return fmt::format("; its queue orders only {} and {}, where a {} would order these two",
                     name_of(buffer.pipes.source), name_of(buffer.pipes.target), right);
}

}  // namespace

void pipe_races::before(const issued_call& call) {
  const auto for_each_operand = [&](auto visit) {
    for (const access& operand : call.accesses) {
      if (!operand.is_absent() && operand.how != use::reference) visit(operand);
    }
  };
  for_each_operand([&](const access& operand) { check_queue_state(call, operand); });
  // The compiler orders the scalar pipe with all others, so its accesses need no history.
  if (call.pipe == scalar && state_.options.auto_sync)
    return for_each_operand([&](const access& operand) { insert_automatic_flags(operand); });

  // An order with the latest pipe often brings the others with it, and one with any other pipe may bring the call's
  // own.
  const auto own = std::ranges::find(latest_first_, call.pipe);
  std::rotate(own, own + 1, latest_first_.end());
  for (const pipe_id earlier : latest_first_) {
    if (!may_race(earlier, call.pipe)) continue;
    if (const std::optional<race> found = gravest_race(call, earlier)) report(call, *found);
  }
  std::rotate(latest_first_.begin(), latest_first_.end() - 1, latest_first_.end());
  last_call_[index_of(call.pipe)] = clocks_.now(call.pipe);
  for_each_operand([&](const access& operand) { remember(call, operand); });
  if (call.pipe == mte3) last_copy_out_ = call.from;
}

// Two copies may overlap where they carry the same bytes, as the vendor advises for a ragged tail.
void pipe_races::after(const issued_call& call) {
  if (rewrites_.empty()) return;
  const auto changed = std::ranges::find_if(rewrites_, [](const rewrite& each) {
    return std::memcmp(each.old_bytes.data(), each.found.bytes.first, each.old_bytes.size()) != 0;
  });
  if (changed == rewrites_.end()) rewrites_[0].found.level = severity::note;
  report(call, changed == rewrites_.end() ? rewrites_[0].found : changed->found);
  rewrites_.clear();
}

void pipe_races::check_end() {
  if (state_.registers.pipe != nullptr || last_call_[index_of(mte3)] <= clocks_.known_to(scalar)[mte3]) return;
  findings_.add(
      {finding_kind::unfinished_copy, severity::warning, last_copy_out_}, state_.block_index, [&](finding& found) {
        found.description =
            fmt::format("{} may still be copying when the kernel ends, since it has no TPipe", last_copy_out_.name);
        found.advice = "end the kernel with AscendC::PipeBarrier<PIPE_ALL>();";
      });
}

pipe_races::last_epochs& pipe_races::last_epochs_of(const access& operand) {
  if (operand.global != nullptr) return by_allocation_[operand.global->allocation];
  const std::size_t position = std::max(operand.local->buffer + 1, 0);
  if (position >= by_buffer_.size()) by_buffer_.resize(position + 1);
  return by_buffer_[position];
}

// The compiler follows tensors and not bytes, so the scalar pipe is taken to wait for any call on the same buffer.
// Later calls gain that order.
void pipe_races::insert_automatic_flags(const access& operand) {
  const bool may_alias_all = operand.local != nullptr && operand.local->buffer < 0;
  const last_epochs& own = may_alias_all ? last_call_ : last_epochs_of(operand);
  for (const pipe_id pipe : {vector, mte2, mte3}) {
    const epoch last = std::max(own[index_of(pipe)], operand.local != nullptr ? by_buffer_[0][index_of(pipe)] : 0);
    if (last > clocks_.known_to(scalar)[pipe]) clocks_.order({pipe, scalar});
  }
}

bool pipe_races::may_race(pipe_id earlier, pipe_id later) const {
  const bool orders_itself =
      later == scalar || (later == vector && (state_.arch.orders_vector_calls || state_.options.auto_sync));
  return last_call_[index_of(earlier)] > clocks_.known_to(later)[earlier] && !(earlier == later && orders_itself);
}

std::optional<pipe_races::race> pipe_races::gravest_race(const issued_call& call, pipe_id earlier) {
  const epoch complete = clocks_.known_to(call.pipe)[earlier];
  std::optional<race> gravest;
  for (const access& operand : call.accesses) {
    if (operand.is_absent() || operand.how == use::reference) continue;
    const auto consider = [&](byte_range bytes, const last_use& last) {
      if (last.when <= complete || (last.how == use::atomic && operand.how == use::atomic)) return;
      const race found{severity_of(earlier, last.how, call.pipe), earlier, last, &operand, bytes};
      if (earlier == call.pipe && earlier != vector && last.how == use::write && operand.how == use::write) {
        rewrites_.push_back({found, {bytes.first, bytes.end}});
      } else if (!gravest || std::pair(found.level, last.when) > std::pair(gravest->level, gravest->earlier.when)) {
        gravest = found;
      }
    };
    const history& uses = history_of(operand, earlier);
    const auto consider_all = [&](const interval_map<last_use>& known) {
      // The extent rules out most races, at the cost of one range.
      bool may_meet = operand.lanes_with_gaps() == nullptr;
      if (!may_meet)
        known.for_each_in(operand.extent(),
                          [&](byte_range, const last_use& last) { may_meet = may_meet || last.when > complete; });
      if (may_meet && !known.empty())
        operand.for_each_range([&](byte_range bytes) { known.for_each_in(bytes, consider); });
    };
    consider_all(uses.writes);
    if (operand.modifies()) consider_all(uses.reads);
    for (auto each = uses.with_gaps.rbegin(); each != uses.with_gaps.rend() && each->last.when > complete; ++each) {
      if (!each->extent.overlaps(operand.extent()) || (each->last.how == use::read && !operand.modifies())) continue;
      const strided_lanes lanes = each->lanes.lanes();
      const local_view tensor{.data = lanes.data()};
      interval_map<last_use> ranges;
      reads("", &tensor, lanes).for_each_range([&](byte_range bytes) { ranges.assign(bytes, each->last); });
      consider_all(ranges);
    }
  }
  return gravest;
}

void pipe_races::report(const issued_call& call, const race& found) {
  const pipe_pair pipes{found.pipe, call.pipe};
  findings_.add(
      {finding_kind::pipe_race, found.level, call.from, index_of(found.pipe), found.earlier.from.site},
      state_.block_index, [&](finding& blank) {
        const access& operand = *found.operand;
        const caller& earlier = found.earlier.from;
        blank.other = source_of(earlier);
        blank.description = fmt::format(
            "{} ({}) {} {}, which {} ({}) at {} may still be {}", call.from.name, name_of(call.pipe),
            verb_of(operand.how), memory_text(state_, operand, found.bytes), earlier.name, name_of(found.pipe),
            short_text_of(earlier.site), found.earlier.how == use::read ? "reading" : "writing");
        if (found.level == severity::note) blank.description += ", with the same values";
        if (const queue_buffer* buffer = operand.local != nullptr ? state_.queues.buffer_of(*operand.local) : nullptr)
          blank.description += remark_on(*buffer, pipes);
        const bool compiler_would_order =
            found.pipe == scalar || call.pipe == scalar || (found.pipe == vector && call.pipe == vector);
        if (compiler_would_order) blank.description += "; automatic synchronisation is off";
        blank.advice = advice_to_order(state_, call.from.site, pipes);
      });
  // After a mere warning, the order would hide errors.
  if (found.level == severity::error) clocks_.order(pipes);
}

void pipe_races::check_queue_state(const issued_call& call, const access& operand) {
  const queue_buffer* buffer = operand.local != nullptr ? state_.queues.buffer_of(*operand.local) : nullptr;
  // A tensor may outlive TPipe::Reset, after which its number is another buffer's.
  if (buffer == nullptr || buffer->state == buffer_state::held ||
      !operand.extent().overlaps({buffer->whole.data, buffer->whole.data + buffer->whole.bytes}))
    return;
  findings_.add({finding_kind::tensor_not_held, severity::warning, call.from}, state_.block_index, [&](finding& found) {
    found.description = fmt::format("{} {} {}, but {}", call.from.name, verb_of(operand.how),
                                    memory_text(state_, operand, operand.extent()), remark_on(buffer->state));
    found.advice = "use a queue's tensor only between AllocTensor and EnQue, or between DeQue and FreeTensor";
  });
}

void pipe_races::remember(const issued_call& call, const access& operand) {
  const last_use current{call.from, clocks_.now(call.pipe), operand.how};
  if (state_.options.auto_sync) last_epochs_of(operand)[index_of(call.pipe)] = current.when;
  history& uses = history_of(operand, call.pipe);
  if (const strided_lanes* lanes = operand.lanes_with_gaps())
    return remember_with_gaps(uses, {operand.extent(), kept_lanes(*lanes), current});
  interval_map<last_use>& map = operand.modifies() ? uses.writes : uses.reads;
  operand.for_each_range([&](byte_range bytes) { map.assign(bytes, current); });
  if (uses.reads.size() + uses.writes.size() > 2 * uses.compacted_size + 64) compact(uses, call.pipe);
}

// Keeps only the last read and the last write of the same lanes, so that a loop leaves no more than one pass does.
void pipe_races::remember_with_gaps(history& uses, const use_with_gaps& current) {
  std::vector<use_with_gaps>& all = uses.with_gaps;
  all.push_back(current);
  if (all.size() <= 2 * uses.distinct_with_gaps + 16) return;
  std::set<std::pair<bool, kept_lanes>> later;
  const auto is_repeated = [&](const use_with_gaps& each) {
    return !later.emplace(each.last.how == use::read, each.lanes).second;
  };
  all.erase(all.begin(), std::remove_if(all.rbegin(), all.rend(), is_repeated).base());
  uses.distinct_with_gaps = all.size();
}

// Joins neighbours whose epochs no pipe can tell apart any more, so that a loop over global memory leaves a few ranges
// and not one for each call.
void pipe_races::compact(history& uses, pipe_id pipe) {
  const std::vector<epoch> distinct = clocks_.distinct_epochs(pipe);
  const auto keep = [&](last_use& last) {
    last.when = *std::ranges::lower_bound(distinct, last.when);
    return last.when > clocks_.known_to(scalar)[pipe];
  };
  uses.reads.filter(keep);
  uses.writes.filter(keep);
  uses.compacted_size = uses.reads.size() + uses.writes.size();
}

}  // namespace ulpgate
