#include "impl/framework/program_handles.h"

#include <fmt/format.h>

#include <map>
#include <memory>
#include <mutex>

#include "impl/framework/program_faults.h"

namespace ulpgate {
namespace {

std::mutex handles_mutex;

// A destroyed handle stays, so that its address is not used again. The table outlives the program's static objects.
std::map<void*, std::unique_ptr<handle_state>>& handles() {
  static auto* all = new std::map<void*, std::unique_ptr<handle_state>>;
  return *all;
}

const char* name_of(handle_kind kind) {
  switch (kind) {
    case handle_kind::context: return "context";
    case handle_kind::stream: return "stream";
    case handle_kind::event: return "event";
  }
  return nullptr;
}

}  // namespace

void* create_handle(handle_kind kind) {
  auto state = std::make_unique<handle_state>(handle_state{kind});
  void* handle = state.get();
  const std::scoped_lock lock(handles_mutex);
  handles().emplace(handle, std::move(state));
  return handle;
}

handle_state& state_of(const caller& from, handle_kind kind, void* handle) {
  const std::scoped_lock lock(handles_mutex);
  const auto found = handles().find(handle);
  if (found == handles().end() || found->second->kind != kind)
    end_for_misuse(from, fmt::format("the {} was never created", name_of(kind)));
  if (found->second->is_destroyed) end_for_misuse(from, fmt::format("the {} has been destroyed", name_of(kind)));
  return *found->second;
}

void check_stream(const caller& from, void* stream) {
  if (stream != nullptr) state_of(from, handle_kind::stream, stream);
}

}  // namespace ulpgate
