// The active lanes of a vector call, and where they lie in a tensor.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <tuple>

#include "impl/core/calls.h"

namespace ulpgate {

constexpr std::int64_t divide_up(std::int64_t value, std::int64_t divisor) { return (value + divisor - 1) / divisor; }

// One bit per lane of a repeat.
struct lane_mask {
  std::array<std::uint64_t, 4> words{};

  static lane_mask first(std::int64_t lanes);
  // The bits of `count` lanes, at most 64, that lie in one word.
  std::uint64_t slice(int lane, int count) const { return (words[lane / 64] >> (lane % 64)) & (~0ULL >> (64 - count)); }
  int end() const;  // One past the highest active lane.
  auto operator<=>(const lane_mask&) const = default;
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
  auto operator<=>(const lane_plan&) const = default;
};

lane_plan counted_plan(std::int64_t count, int lanes);

// A tensor operand as a plan walks it. The plan must outlive it.
class strided_lanes {
 public:
  strided_lanes(const operand& given, dtype type, const lane_plan& plan, call_form form);

  const lane_plan& plan() const { return *plan_; }
  std::byte* data() const { return data_; }
  int lane_bytes() const { return lane_bytes_; }
  std::int64_t block_stride() const { return block_stride_; }
  int blocks() const { return blocks_; }
  int lanes_per_block() const { return static_cast<int>(block_bytes) / lane_bytes_; }
  std::byte* block(std::int64_t repeat, int index) const {
    return data_ + (repeat * repeat_stride_ + index * block_stride_) * block_bytes;
  }
  std::uint64_t active_lanes(const lane_mask& mask, int index) const {
    return mask.slice(index * lanes_per_block(), lanes_per_block());
  }
  std::uint32_t active_bytes(const lane_mask& mask, int index) const;

  bool is_contiguous() const { return block_stride_ == 1 && (repeat_stride_ == blocks_ || plan_->repeats <= 1); }
  bool has_gaps() const { return !is_contiguous() || !plan_->is_prefix(); }
  std::int64_t extent() const;  // Bytes from the start to the end of the furthest active lane.

  // Moves `count` repeats between the tensor and adjacent lanes. Gathering gives inactive lanes zero bits.
  void gather(std::int64_t first, std::int64_t count, std::byte* lanes) const;
  void scatter(std::int64_t first, std::int64_t count, const std::byte* lanes) const;

 private:
  friend class kept_lanes;

  template <class Move>
  void for_each_column(std::int64_t first, std::int64_t count, Move move) const;

  const lane_plan* plan_;
  std::byte* data_;
  int lane_bytes_;
  int blocks_;
  std::int64_t block_stride_;
  std::int64_t repeat_stride_;
};

// The same, for after the call. Equal ones cover the same bytes.
class kept_lanes {
 public:
  explicit kept_lanes(const strided_lanes& lanes) : plan_(lanes.plan()), lanes_(lanes) {}

  // It refers to this object.
  strided_lanes lanes() const {
    strided_lanes own = lanes_;
    own.plan_ = &plan_;
    return own;
  }
  bool operator<(const kept_lanes& other) const { return key() < other.key(); }

 private:
  std::tuple<std::byte*, int, std::int64_t, std::int64_t, const lane_plan&> key() const {
    return {lanes_.data_, lanes_.lane_bytes_, lanes_.block_stride_, lanes_.repeat_stride_, plan_};
  }

  lane_plan plan_;
  strided_lanes lanes_;
};

}  // namespace ulpgate
