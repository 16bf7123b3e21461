// The contexts, streams and events of a whole program.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "impl/core/call_site.h"

namespace ulpgate {

enum class handle_kind : std::uint8_t { context, stream, event };

struct handle_state {
  handle_kind kind;
  bool is_destroyed = false;
  std::optional<std::chrono::steady_clock::time_point> recorded;  // Of an event.
};

void* create_handle(handle_kind kind);

// Ends the program unless the handle is of this kind, and alive.
handle_state& state_of(const caller& from, handle_kind kind, void* handle);

// Null is the default stream.
void check_stream(const caller& from, void* stream);

}  // namespace ulpgate
