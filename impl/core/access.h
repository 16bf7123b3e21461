// The exact bytes that a call reads and writes.
#pragma once

#include <bit>
#include <span>
#include <variant>
#include <vector>

#include "impl/core/strided_lanes.h"
#include "impl/core/sync_calls.h"

namespace ulpgate {

struct byte_range {
  std::byte* first;
  std::byte* end;

  std::int64_t size() const { return end - first; }
  bool overlaps(const byte_range& other) const {
    return first < end && other.first < other.end && first < other.end && other.first < end;
  }
};

// Rows that start `pitch` bytes apart.
struct row_layout {
  std::int64_t bytes;
  std::int64_t pitch;
  std::int64_t rows;

  std::int64_t extent() const { return rows == 0 || bytes == 0 ? 0 : (rows - 1) * pitch + bytes; }
};

// Any bytes at all.
struct range_list {
  std::vector<byte_range> ranges;

  void add(std::byte* first, std::int64_t bytes) {
    if (!ranges.empty() && ranges.back().end == first) {
      ranges.back().end += bytes;
    } else {
      ranges.push_back({first, first + bytes});
    }
  }
};

// What an operand takes of its tensor. It refers to its pattern, which must outlive it.
struct footprint {
  footprint(std::int64_t bytes) : extent(bytes) {}
  footprint(const row_layout& rows) : footprint(rows, rows.extent()) {}
  footprint(const row_layout& rows, std::int64_t bytes) : extent(bytes), pattern(&rows) {}
  footprint(const strided_lanes& lanes) : extent(lanes.extent()), pattern(&lanes) {}
  footprint(const range_list& list, std::int64_t bytes) : extent(bytes), pattern(&list) {}

  std::int64_t extent;  // The tensor must hold so many bytes. Without a pattern, all of them are taken.
  std::variant<std::monostate, const row_layout*, const strided_lanes*, const range_list*> pattern;
};

enum class use : std::uint8_t {
  read,
  write,
  atomic,     // Reads and writes global memory at once.
  scratch,    // Overwritten with values that mean nothing.
  reference,  // The scalar unit may read or write it next. A later call says which it did.
};

// How an operand may overlap those that the call writes, and that are listed before it.
enum class overlap_rule : std::uint8_t {
  any,
  disjoint,      // But see in_place_with.
  by_repeats,    // Each repeat or row coincides with the result's or misses it, and reads nothing of an earlier result.
  accumulating,  // The same, except that it may read earlier results.
  casting,       // As by_repeats, but a wider result may also end where the operand does.
};

struct access {
  const char* role;  // The parameter's name.
  use how;
  const local_view* local;  // If both tensors are null, the call has no such operand.
  footprint bytes;
  overlap_rule overlap = overlap_rule::any;
  const local_view* in_place_with = nullptr;  // A result that may start where this operand does.
  std::uint32_t alignment = block_bytes;
  bool is_rounded_up = false;  // The call moves whole blocks, so the kernel may not have meant all of the last.
  const global_view* global = nullptr;

  std::byte* start() const { return local != nullptr ? local->data : global->data; }
  byte_range extent() const { return {start(), start() + bytes.extent}; }
  bool is_absent() const { return local == nullptr && global == nullptr; }
  bool modifies() const { return how == use::write || how == use::atomic || how == use::scratch; }

  // Null unless a mask or a stride leaves out bytes. Such an operand can have thousands of ranges.
  const strided_lanes* lanes_with_gaps() const {
    const auto* lanes = std::get_if<const strided_lanes*>(&bytes.pattern);
    return lanes != nullptr && (*lanes)->has_gaps() ? *lanes : nullptr;
  }

  access aligned_to(std::int64_t multiple) const {
    access changed = *this;
    changed.alignment = static_cast<std::uint32_t>(multiple);
    return changed;
  }
  access disjoint(const local_view* unless_in_place_with = nullptr) const {
    access changed = *this;
    changed.overlap = overlap_rule::disjoint;
    changed.in_place_with = unless_in_place_with;
    return changed;
  }

  // Calls visit(byte_range). Neighbouring bytes come as one range.
  template <class Visit>
  void for_each_range(Visit visit) const;
};

inline access reads(const char* role, const local_view* tensor, footprint bytes,
                    overlap_rule overlap = overlap_rule::any) {
  return {role, use::read, tensor, bytes, overlap};
}
inline access writes(const char* role, const local_view* tensor, footprint bytes) {
  return {role, use::write, tensor, bytes};
}
inline access overwrites(const char* role, const local_view* tensor, footprint bytes) {
  return {role, use::scratch, tensor, bytes};
}

struct issued_call {
  const caller& from;
  pipe_id pipe;
  std::span<const access> accesses;
};

// Calls visit(first byte, bytes) for each run of set bits.
template <class Visit>
void for_each_run(std::byte* first, std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits + (bits & -bits))
    visit(first + std::countr_zero(bits), std::countr_one(bits >> std::countr_zero(bits)));
}

template <class Visit>
void access::for_each_range(Visit visit) const {
  if (is_absent()) return;
  byte_range open{};
  const auto add = [&](std::byte* first, std::int64_t count) {
    if (first != open.end) {
      if (open.size() != 0) visit(open);
      open.first = first;
    }
    open.end = first + count;
  };
  if (const auto* rows = std::get_if<const row_layout*>(&bytes.pattern)) {
    for (std::int64_t row = 0; row < (*rows)->rows; ++row) add(start() + row * (*rows)->pitch, (*rows)->bytes);
  } else if (const auto* list = std::get_if<const range_list*>(&bytes.pattern)) {
    for (const byte_range& range : (*list)->ranges) add(range.first, range.size());
  } else if (const strided_lanes* strided = lanes_with_gaps()) {
    const strided_lanes& lanes = *strided;
    for (std::int64_t repeat = 0; repeat < lanes.plan().repeats; ++repeat) {
      for (int block = 0; block < lanes.blocks(); ++block)
        for_each_run(lanes.block(repeat, block), lanes.active_bytes(lanes.plan().mask_of(repeat), block), add);
    }
  } else {
    add(start(), bytes.extent);
  }
  if (open.size() != 0) visit(open);
}

}  // namespace ulpgate
