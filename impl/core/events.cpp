#include "impl/core/events.h"

#include <bit>

#include "impl/core/issue.h"

namespace ulpgate {
namespace {

core& core_with_event(const caller& from, int id) {
  core& state = core::current(from);
  if (id < 0 || id >= state.arch.event_ids)
    fault(from, "the event id must be from 0 to {}, not {}", state.arch.event_ids - 1, id);
  return state;
}

core& core_with_mutex(const caller& from, int id) {
  if (id < 0 || id >= mutex_count) fault(from, "the mutex id must be from 0 to {}, not {}", mutex_count - 1, id);
  return core::current(from);
}

}  // namespace

const char* name_of(pipe_id pipe) {
  switch (pipe) {
    case pipe_id::scalar: return "S";
    case pipe_id::vector: return "V";
    case pipe_id::mte2: return "MTE2";
    case pipe_id::mte3: break;
  }
  return "MTE3";
}

pipe_pair pipes_of(HardEvent event) {
  using enum pipe_id;
  switch (event) {
    case HardEvent::MTE2_V: return {mte2, vector};
    case HardEvent::V_MTE2: return {vector, mte2};
    case HardEvent::MTE3_V: return {mte3, vector};
    case HardEvent::V_MTE3: return {vector, mte3};
    case HardEvent::V_V: return {vector, vector};
    case HardEvent::MTE3_MTE2: return {mte3, mte2};
    case HardEvent::MTE2_MTE3: return {mte2, mte3};
    case HardEvent::S_V: return {scalar, vector};
    case HardEvent::V_S: return {vector, scalar};
    case HardEvent::S_MTE2: return {scalar, mte2};
    case HardEvent::MTE2_S: return {mte2, scalar};
    case HardEvent::S_MTE3: return {scalar, mte3};
    case HardEvent::MTE3_S: return {mte3, scalar};
    case HardEvent::MAX: break;
  }
  return {scalar, scalar};
}

int event_pool::next(const caller& from, pipe_pair pipes) const {
  const int id = std::countr_one(taken_[index_of(pipes)]);
  if (const int ids = core::current(from).arch.event_ids; id >= ids) {
    fault(from,
          "all {} event ids of {}_{} are taken; a queue's buffer holds one while it is enqueued, and while it is free",
          ids, name_of(pipes.source), name_of(pipes.target));
  }
  return id;
}

int event_pool::take(const caller& from, pipe_pair pipes) {
  const int id = next(from, pipes);
  taken_[index_of(pipes)] |= 1U << id;
  return id;
}

int event_pool::take_mutex(const caller& from) {
  const int id = std::countr_one(taken_mutexes_);
  if (id >= mutex_count)
    fault(from, "mutexes are exhausted: the queues of a pipe have at most {} buffers", mutex_count);
  taken_mutexes_ |= 1U << id;
  return id;
}

int next_event_id(const caller& from, pipe_pair pipes) { return core::current(from).queues.events.next(from, pipes); }
int take_event_id(const caller& from, pipe_pair pipes) { return core::current(from).queues.events.take(from, pipes); }
void release_event_id(const caller& from, pipe_pair pipes, int id) {
  core_with_event(from, id).queues.events.release(pipes, id);
}

// A flag from a pipe to itself is a barrier, and its wait does nothing.
void set_pipe_flag(const caller& from, pipe_pair pipes, int id) {
  if (pipes.source == pipes.target) return wait_for_pipe(from, pipes.source);
  issue(core_with_event(from, id), from, flag_set{pipes, id});
}

void wait_for_pipe_flag(const caller& from, pipe_pair pipes, int id) {
  if (pipes.source != pipes.target) issue(core_with_event(from, id), from, flag_awaited{pipes, id});
}

void wait_for_pipe(const caller& from, pipe_id pipe) {
  if (pipe != pipe_id::scalar) order_pipes(core::current(from), from, pipe, pipe);
}

void wait_for_all_pipes(const caller& from) { issue(core::current(from), from, all_pipes_finished{}); }

int take_mutex_id(const caller& from) { return core::current(from).queues.events.take_mutex(from); }
void release_mutex_id(const caller& from, int id) { core_with_mutex(from, id).queues.events.release_mutex(id); }
void lock_mutex(const caller& from, pipe_id pipe, int id) {
  issue(core_with_mutex(from, id), from, mutex_acquired{pipe, id});
}
void unlock_mutex(const caller& from, pipe_id pipe, int id) {
  issue(core_with_mutex(from, id), from, mutex_released{pipe, id});
}

}  // namespace ulpgate
