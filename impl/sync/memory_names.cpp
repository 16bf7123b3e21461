#include "impl/sync/memory_names.h"

#include <algorithm>

#include "impl/sync/finding.h"

namespace ulpgate {
namespace {

std::string span_text(byte_range bytes, const std::byte* start, std::int64_t element_bytes) {
  const std::int64_t first = (bytes.first - start) / element_bytes;
  const std::int64_t last = (bytes.end - 1 - start) / element_bytes;
  const char* unit = element_bytes == 1 ? "byte" : "element";
  return first == last ? fmt::format("{} {}", unit, first) : fmt::format("{}s {}..{}", unit, first, last);
}

}  // namespace

std::string global_text(const launch_options& options, const std::byte* allocation, byte_range bytes) {
  if (allocation == nullptr) return fmt::format("{} bytes of global memory", bytes.size());
  const auto named = std::ranges::find(options.names, allocation, &named_memory::start);
  if (named == options.names.end()) return span_text(bytes, allocation, 1) + " of a global buffer";
  return fmt::format("{} of {}", span_text(bytes, allocation, named->element_bytes), named->name);
}

std::string memory_text(const core& state, const access& operand, byte_range bytes) {
  if (operand.global != nullptr) return global_text(state.options, operand.global->allocation, bytes);
  const reserved_buffer* buffer = state.memory.buffer_at(bytes.first);
  if (buffer == nullptr) return span_text(bytes, state.memory.whole().data, 1) + " of the unified buffer";
  return fmt::format("{} of the buffer from {}", span_text(bytes, buffer->whole.data, 1), short_text_of(buffer->site));
}

}  // namespace ulpgate
