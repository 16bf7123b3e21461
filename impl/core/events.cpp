#include "impl/core/events.h"

#include <bit>

#include "impl/core/core.h"

namespace ulpgate {
namespace {

const char* name_of(HardEvent event) {
  switch (event) {
    case HardEvent::MTE2_V: return "MTE2_V";
    case HardEvent::V_MTE2: return "V_MTE2";
    case HardEvent::MTE3_V: return "MTE3_V";
    case HardEvent::V_MTE3: return "V_MTE3";
    case HardEvent::V_V: return "V_V";
    case HardEvent::MTE3_MTE2: return "MTE3_MTE2";
    case HardEvent::MTE2_MTE3: return "MTE2_MTE3";
    case HardEvent::S_V: return "S_V";
    case HardEvent::V_S: return "V_S";
    case HardEvent::S_MTE2: return "S_MTE2";
    case HardEvent::MTE2_S: return "MTE2_S";
    case HardEvent::S_MTE3: return "S_MTE3";
    case HardEvent::MTE3_S: return "MTE3_S";
    case HardEvent::MAX: break;
  }
  return "MAX";
}

}  // namespace

queue_events events_of(const queue_route& route) {
  if (route.source == TPosition::GM) return {HardEvent::MTE2_V, HardEvent::V_MTE2};
  if (route.destination == TPosition::GM) return {HardEvent::V_MTE3, HardEvent::MTE3_V};
  return {HardEvent::MTE2_MTE3, HardEvent::MTE3_MTE2};
}

int event_pool::next(const caller& from, HardEvent event) const {
  const int id = std::countr_one(taken_[static_cast<int>(event)]);
  if (const int ids = core::current(from).arch.event_ids; id >= ids) {
    fault(from,
          "all {} event ids of {} are taken; a queue's buffer holds one while it is enqueued, and while it is free",
          ids, name_of(event));
  }
  return id;
}

int event_pool::take(const caller& from, HardEvent event) {
  const int id = next(from, event);
  taken_[static_cast<int>(event)] |= 1U << id;
  return id;
}

int next_event_id(const caller& from, HardEvent event) { return core::current(from).queues.events.next(from, event); }
int take_event_id(const caller& from, HardEvent event) { return core::current(from).queues.events.take(from, event); }

void release_event_id(const caller& from, HardEvent event, int id) {
  core& state = core::current(from);
  if (id < 0 || id >= state.arch.event_ids)
    fault(from, "the event id must be from 0 to {}, not {}", state.arch.event_ids - 1, id);
  state.queues.events.release(event, id);
}

}  // namespace ulpgate
