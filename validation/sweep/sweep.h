// inputs -> subject -> score, for any element-wise subject.
#pragma once

#include <cstdint>
#include <functional>

#include "validation/score/batch_scorer.h"

namespace ulpgate {

// The digest depends on the first of these. Threads and shards take whole segments.
constexpr std::size_t chunk_length = 16384;
constexpr std::size_t segment_length = 64 * chunk_length;

// Both must give the same values whenever they are asked, from any thread.
using input_source = std::function<void(std::uint64_t first, std::size_t count, std::span<void* const> inputs)>;
using subject =
    std::function<void(std::uint64_t first, std::size_t count, std::span<const void* const> inputs, void* results)>;

struct input_set {
  std::uint64_t count = 0;
  input_source fill;
  bool consecutive = false;  // Every bit pattern of the one input, in order.
};

struct shard {
  unsigned index = 0;
  unsigned count = 1;
  bool operator==(const shard&) const = default;
};

struct sweep_options {
  unsigned threads = 0;
  shard part;
  std::function<void(std::uint64_t done)> progress;  // Called from any thread, with an increment.
  std::vector<sweep_observer> observers;
  std::function<bool(std::uint64_t first)> includes_segment;  // Unset, all are included.
};

measurement sweep(const scoring_task& task, const input_set& inputs, const subject& compute,
                  const sweep_options& options = {});

}  // namespace ulpgate
