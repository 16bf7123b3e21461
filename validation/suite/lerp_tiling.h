// The host side of the Lerp operator: how the elements are split among cores and into tiles.
#pragma once

#include <cstdint>

#include "impl/arch/api.h"

namespace ulpgate {

struct core_share {
  std::uint64_t elements = 0;
  std::uint64_t tiles = 0;
  std::uint64_t last_tile = 0;
};

// Every core gets whole blocks of 32 bytes, so the tensors must be padded to a multiple of that.
struct lerp_tiling {
  std::uint64_t cores = 0;
  std::uint64_t tile = 0;
  std::uint64_t big_cores = 0;  // The first cores, which get one block more.
  core_share small;
  core_share big;
};

// Four double-buffered queues, and for 16-bit types two float buffers, fill the unified buffer.
// The fused form also needs mask bits and, for 16-bit types, two more float buffers.
constexpr lerp_tiling tile_lerp(std::uint64_t length, std::uint64_t element_bytes, std::uint64_t core_count,
                                std::uint64_t ub_bytes, bool fused = false) {
  const std::uint64_t per_block = block_bytes / element_bytes;
  const std::uint64_t blocks_of_buffers = element_bytes == 4 ? (fused ? 9 : 8) : (fused ? 17 : 12);
  lerp_tiling tiling;
  tiling.tile = per_block * (ub_bytes / (blocks_of_buffers * block_bytes));
  const std::uint64_t blocks = (length + per_block - 1) / per_block;
  tiling.cores = length <= tiling.tile ? 1 : core_count < blocks ? core_count : blocks;
  tiling.big_cores = blocks % tiling.cores;

  const auto share_of = [&](std::uint64_t elements) {
    const std::uint64_t tiles = (elements + tiling.tile - 1) / tiling.tile;
    return core_share{elements, tiles, tiles == 0 ? 0 : elements - tiling.tile * (tiles - 1)};
  };
  tiling.small = share_of(per_block * (blocks / tiling.cores));
  if (tiling.big_cores != 0) tiling.big = share_of(tiling.small.elements + per_block);
  return tiling;
}

}  // namespace ulpgate
