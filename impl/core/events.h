// The ids with which one pipe signals another. Each pair of pipes has a few.
#pragma once

#include <array>
#include <cstdint>

#include "impl/core/calls.h"

namespace ulpgate {

// What a queue signals when a tensor enters it, and when the tensor is free again.
struct queue_events {
  HardEvent enqueued;
  HardEvent freed;
};
queue_events events_of(const queue_route& route);

class event_pool {
 public:
  int next(const caller& from, HardEvent event) const;
  int take(const caller& from, HardEvent event);
  void release(HardEvent event, int id) { taken_[static_cast<int>(event)] &= ~(1U << id); }

 private:
  std::array<std::uint8_t, static_cast<int>(HardEvent::MAX) + 1> taken_{};  // A bit for each id.
};

}  // namespace ulpgate
