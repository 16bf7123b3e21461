// Moves 32-byte blocks between strided tensors and adjacent lanes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ulpgate {

// The same block of several repeats. Strides are in bytes.
struct block_move {
  std::byte* to;
  std::int64_t to_stride;
  const std::byte* from;
  std::int64_t from_stride;
  std::int64_t repeats;
  std::uint32_t active_bytes;  // A bit for each.
  bool keeps_others;           // Otherwise they become zero. A block with no active byte is not read.
};

void move_blocks(const block_move& move);

}  // namespace ulpgate
