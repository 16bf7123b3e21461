// Which lanes a call touches, and where they lie.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "impl/core/core.h"

namespace ulpgate {

// One bit per lane of a repeat.
struct lane_mask {
  std::array<std::uint64_t, 4> words{};

  static lane_mask first(std::int64_t lanes);
  // The bits of `count` lanes, at most 64, that lie in one word.
  std::uint64_t slice(int lane, int count) const { return (words[lane / 64] >> (lane % 64)) & (~0ULL >> (64 - count)); }
  int end() const;  // One past the highest active lane.
  bool operator==(const lane_mask&) const = default;
};

struct lane_plan {
  int lanes_per_repeat = 0;
  std::int64_t repeats = 0;
  lane_mask most;  // Of every repeat but the last.
  lane_mask last;
  bool counted = false;  // The lanes come from a count, at level 2 or in counter mode.

  const lane_mask& mask_of(std::int64_t repeat) const { return repeat + 1 == repeats ? last : most; }
  std::int64_t lane_count() const { return repeats == 0 ? 0 : (repeats - 1) * lanes_per_repeat + last.end(); }
  // Whether the active lanes are the first lane_count() ones.
  bool is_prefix() const;
};

lane_plan counted_plan(std::int64_t count, int lanes);
inline int lanes_per_repeat(const call_kind& kind) {
  return static_cast<int>(repeat_bytes / std::max(size_of(kind.type), size_of(kind.source)));
}

// Applies the architecture's rules for the mask register, and leaves it as an element-wise call would.
lane_plan plan_lanes(core& state, const vector_call& call);
// The same for Select and the reductions of groups.
lane_plan plan_grouped_lanes(core& state, const vector_call& call);

// These libraries build each call from masked instructions, so that it leaves the mask of its last one.
inline bool shares_mask_register(const core& state) { return state.arch.masks == mask_style::shared_register; }
void write_mask(core& state, const lane_mask& bits);  // The mode stays.
void leave_mask(core& state, mask_left effect, std::int64_t count = 0, int lanes = 1);

// A tensor operand as a plan walks it.
class strided_lanes {
 public:
  strided_lanes(const operand& given, dtype type, const lane_plan& plan, call_form form);

  int blocks() const { return blocks_; }
  int lanes_per_block() const { return static_cast<int>(block_bytes) / lane_bytes_; }
  std::byte* block(std::int64_t repeat, int index) const {
    return data_ + (repeat * repeat_stride_ + index * block_stride_) * block_bytes;
  }
  std::uint64_t active_lanes(const lane_mask& mask, int index) const {
    return mask.slice(index * lanes_per_block(), lanes_per_block());
  }
  std::uint32_t active_bytes(const lane_mask& mask, int index) const;

  bool is_contiguous(const lane_plan& plan) const {
    return block_stride_ == 1 && (repeat_stride_ == blocks_ || plan.repeats <= 1);
  }
  std::int64_t reach(const lane_plan& plan) const;  // Bytes from the start to the end of the furthest active lane.

  // Moves `count` repeats between the tensor and adjacent lanes. Gathering gives inactive lanes zero bits.
  void gather(const lane_plan& plan, std::int64_t first, std::int64_t count, std::byte* lanes) const;
  void scatter(const lane_plan& plan, std::int64_t first, std::int64_t count, const std::byte* lanes) const;

 private:
  template <class Move>
  void for_each_column(const lane_plan& plan, std::int64_t first, std::int64_t count, Move move) const;

  std::byte* data_;
  int lane_bytes_;
  int blocks_;
  std::int64_t block_stride_;
  std::int64_t repeat_stride_;
};

}  // namespace ulpgate
