#include "impl/core/unified_buffer.h"

#include <algorithm>
#include <cstring>
#include <cwchar>

#include "impl/core/core.h"

namespace ulpgate {

void fill_with_poison(std::byte* data, std::size_t bytes) {
  // The C library's fill uses the processor's widest stores.
  static_assert(sizeof(wchar_t) == 2 * sizeof poison);
  std::wmemset(reinterpret_cast<wchar_t*>(data), poison << 16 | poison, bytes / sizeof(wchar_t));
}

void fill_with(std::byte* data, std::int64_t bytes, const void* value, std::int64_t element_bytes) {
  if (bytes <= 0) return;
  std::memcpy(data, value, std::min(element_bytes, bytes));
  for (std::int64_t done = element_bytes; done < bytes; done *= 2)
    std::memcpy(data + done, data, std::min(done, bytes - done));
}

void unified_buffer::restart(std::uint32_t size, std::uint32_t stack_end) {
  storage_.resize(std::max(storage_.size(), size / sizeof(cache_line)));
  size_ = size;
  stack_end_ = stack_end;
  poisoned_ = 0;
  release_all();
}

void unified_buffer::release_all() {
  top_ = 0;
  buffers_.clear();
}

local_view unified_buffer::expose(std::uint32_t offset, std::uint32_t bytes, std::int32_t buffer_index) {
  auto* base = reinterpret_cast<std::byte*>(storage_.data());
  if (offset + bytes > poisoned_) {
    fill_with_poison(base + poisoned_, offset + bytes - poisoned_);
    poisoned_ = offset + bytes;
  }
  return {base + offset, bytes, bytes, buffer_index};
}

local_view unified_buffer::reserve(const caller& from, std::int64_t bytes) {
  const core& state = core::current(from);
  const bool tolerant = state.options.ignore_declared_sizes && state.trace != nullptr;
  if (bytes < (tolerant ? 0 : 1)) fault(from, "a buffer's length must be positive, not {}", bytes);
  if (buffers_.size() == most_buffers) fault(from, "buffers are exhausted: a pipe has at most {}", most_buffers);
  if (bytes > size_ - top_) {
    const std::string rule = fmt::format(
        "the unified buffer is exhausted: {} bytes are asked for, and {} of {} are left", bytes, size_ - top_, size_);
    if (!tolerant) report_fault(from, rule.c_str());
    if (state.trace->exhaustion.empty()) state.trace->exhaustion = fault_text(from, rule);
    bytes = size_ - top_;
  }
  const auto rounded = static_cast<std::uint32_t>(divide_up(bytes, block_bytes) * block_bytes);
  const local_view buffer = expose(top_, rounded, static_cast<std::int32_t>(buffers_.size()));
  buffers_.push_back({buffer, from.site});
  top_ += rounded;
  return buffer;
}

local_view unified_buffer::place(const caller& from, std::int64_t address, std::int64_t bytes) {
  if (address % block_bytes != 0)
    fault(from, "the address must be aligned to {} bytes, but is {}", block_bytes, address);
  if (bytes <= 0 || bytes % block_bytes != 0)
    fault(from, "the tensor must fill a positive multiple of {} bytes, not {}", block_bytes, bytes);
  if (address + bytes > size_)
    fault(from, "the tensor ends at byte {}, and the unified buffer has {}", address + bytes, size_);
  return expose(address, bytes, -1);
}

local_view unified_buffer::held_part(std::uint32_t offset, std::uint32_t bytes) {
  return offset >= poisoned_ ? local_view{} : expose(offset, std::min(bytes, poisoned_ - offset), -1);
}

const reserved_buffer* unified_buffer::buffer_at(const std::byte* address) const {
  const auto found = std::ranges::find_if(
      buffers_, [&](const reserved_buffer& each) { return address < each.whole.data + each.whole.bytes; });
  return found == buffers_.end() ? nullptr : &*found;
}

std::int32_t& unified_buffer::tag_of(const caller& from, const local_view& tensor) {
  if (tensor.buffer < 0 || tensor.buffer >= std::ssize(buffers_)) fault(from, "only a tensor of a pipe has a tag");
  return buffers_[tensor.buffer].tag;
}

local_view unified_buffer::stack(const caller& from) {
  if (top_ >= stack_end_) fault(from, "the unified buffer is exhausted: no space is left for a temporary buffer");
  return expose(top_, stack_end_ - top_, -1);
}

local_view reserve_buffer(const caller& from, TPosition position, std::int64_t bytes) {
  local_view buffer = core::current(from).memory.reserve(from, bytes);
  buffer.position = position;
  return buffer;
}

local_view place_tensor(const caller& from, TPosition position, std::int64_t address, std::int64_t bytes) {
  if (position == TPosition::GM || position == TPosition::MAX)
    fault(from, "the position must be VECIN, VECOUT or VECCALC");
  local_view tensor = core::current(from).memory.place(from, address, bytes);
  tensor.position = position;
  return tensor;
}

local_view stack_buffer(const caller& from) { return core::current(from).memory.stack(from); }

std::int32_t& user_tag(const caller& from, const local_view& tensor) {
  return core::current(from).memory.tag_of(from, tensor);
}

}  // namespace ulpgate
