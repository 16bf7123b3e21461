#include "impl/sync/pipe_clocks.h"

#include <algorithm>

namespace ulpgate {
namespace {

std::string event_name(pipe_pair pipes) { return fmt::format("{}_{}", name_of(pipes.source), name_of(pipes.target)); }

template <class Entry>
Entry& grown_to(std::vector<Entry>& entries, int index) {
  if (index >= std::ssize(entries)) entries.resize(index + 1);
  return entries[index];
}

}  // namespace

std::string advice_to_order(const core& state, const call_site& site, pipe_pair pipes) {
  const std::string start = fmt::format("add before line {}: ", located(site).line);
  if (pipes.source == pipes.target)
    return fmt::format("{}AscendC::PipeBarrier<PIPE_{}>();", start, name_of(pipes.source));
  return fmt::format(
      "{0}{{ constexpr auto e = AscendC::HardEvent::{1}; auto id = {2}; AscendC::SetFlag<e>(id); "
      "AscendC::WaitFlag<e>(id); }}",
      start, event_name(pipes), state.registers.pipe_is_open ? "GetTPipePtr()->FetchEventID(e)" : "EVENT_ID0");
}

vector_clock pipe_clocks::publish(pipe_id pipe) {
  vector_clock clock = known_to(pipe);
  clock.complete[index_of(pipe)] = now_[index_of(pipe)]++;
  return clock;
}

void pipe_clocks::learn(pipe_id pipe, const vector_clock& clock) {
  if (pipe != pipe_id::scalar) return known_[index_of(pipe)].join(clock);
  for (vector_clock& each : known_) each.join(clock);
}

std::vector<epoch> pipe_clocks::distinct_epochs(pipe_id pipe) const {
  std::vector<epoch> epochs{now(pipe)};
  for (const vector_clock& each : known_) epochs.push_back(each[pipe]);
  for (const mutex& each : mutexes_) epochs.push_back(each.clock[pipe]);
  for (const std::vector<flag>& of_pair : flags_) {
    for (const flag& each : of_pair) epochs.push_back(each.clock[pipe]);
  }
  std::ranges::sort(epochs);
  return epochs;
}

pipe_clocks::flag& pipe_clocks::flag_of(pipe_pair pipes, int id) { return grown_to(flags_[index_of(pipes)], id); }

// What two sets in a row do is not published. Here each of two waits takes both.
void pipe_clocks::operator()(const caller& from, const flag_set& set) {
  flag& own = flag_of(set.pipes, set.id);
  if (own.sets++ != 0) {
    findings_.add({finding_kind::repeated_set, severity::warning, from}, state_.block_index, [&](finding& found) {
      found.other = source_of(own.last_set);
      found.description = fmt::format("{} sets flag {} of {}, which {} at {} has set already", from.name, set.id,
                                      event_name(set.pipes), own.last_set.name, short_text_of(own.last_set.site));
      found.advice = "take the id from FetchEventID or AllocEventID, and wait for a flag before it is set again";
    });
  }
  own.clock = publish(set.pipes.source);
  own.last_set = from;
}

void pipe_clocks::operator()(const caller& from, const flag_awaited& wait) {
  flag& own = flag_of(wait.pipes, wait.id);
  if (own.sets != 0) {
    --own.sets;
    return learn(wait.pipes.target, own.clock);
  }
  findings_.add({finding_kind::wait_without_set, severity::error, from}, state_.block_index, [&](finding& found) {
    found.description = fmt::format("{} waits for flag {} of {}, which is not set, so a device would hang", from.name,
                                    wait.id, event_name(wait.pipes));
    found.advice = fmt::format("add before line {}: AscendC::SetFlag<AscendC::HardEvent::{}>({});", found.at.line,
                               event_name(wait.pipes), wait.id);
  });
  order(wait.pipes);
}

void pipe_clocks::operator()(const caller& /*from*/, const all_pipes_finished& /*step*/) {
  for (const pipe_id pipe : all_pipes) order({pipe, pipe_id::scalar});
}

void pipe_clocks::report_mutex(const caller& from, const std::string& description) {
  findings_.add({finding_kind::unpaired_mutex, severity::error, from}, state_.block_index, [&](finding& found) {
    found.description = description;
    found.advice =
        "follow each Mutex::Lock with one Mutex::Unlock of the same pipe and id, before the next Lock of that id";
  });
}

void pipe_clocks::operator()(const caller& from, const mutex_acquired& step) {
  mutex& own = grown_to(mutexes_, step.id);
  learn(step.pipe, own.clock);
  if (step.by_queue) return;
  if (own.holder) {
    report_mutex(from, fmt::format("{} takes mutex {}, which {} still holds from {}", from.name, step.id,
                                   name_of(*own.holder), short_text_of(own.lock.site)));
    order({*own.holder, step.pipe});
  }
  own.holder = step.pipe;
  own.lock = from;
}

void pipe_clocks::operator()(const caller& from, const mutex_released& step) {
  mutex& own = grown_to(mutexes_, step.id);
  own.clock.join(publish(step.pipe));
  if (step.by_queue) return;
  if (own.holder != step.pipe)
    report_mutex(from,
                 fmt::format("{} gives up mutex {}, which {} does not hold", from.name, step.id, name_of(step.pipe)));
  own.holder.reset();
}

void pipe_clocks::check_end() {
  for (const mutex& each : mutexes_) {
    if (each.holder)
      report_mutex(each.lock, fmt::format("{} takes mutex {}, and the kernel ends with it held", each.lock.name,
                                          &each - mutexes_.data()));
  }
  // A TPipe that was never destroyed has not waited for its queues' flags.
  if (state_.registers.pipe_is_open) return;
  for (const std::vector<flag>& of_pair : flags_) {
    for (const flag& each : of_pair) {
      if (each.sets == 0) continue;
      findings_.add(
          {finding_kind::flag_left_set, severity::warning, each.last_set}, state_.block_index, [&](finding& found) {
            found.description =
                fmt::format("{} sets a flag that is never waited for, which upsets the next kernel on the core",
                            each.last_set.name);
            found.advice = "match each SetFlag with a WaitFlag, and each EnQue with a DeQue, before the kernel ends";
          });
    }
  }
}

}  // namespace ulpgate
