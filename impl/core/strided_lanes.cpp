#include "impl/core/strided_lanes.h"

#include <algorithm>
#include <bit>

#include "impl/lanes/block_moves.h"

namespace ulpgate {

lane_mask lane_mask::first(std::int64_t lanes) {
  lane_mask mask;
  for (std::uint64_t& word : mask.words) {
    word = lanes >= 64 ? ~0ULL : lanes <= 0 ? 0 : (1ULL << lanes) - 1;
    lanes -= 64;
  }
  return mask;
}

int lane_mask::end() const {
  for (int word = 3; word >= 0; --word) {
    if (words[word] != 0) return 64 * (word + 1) - std::countl_zero(words[word]);
  }
  return 0;
}

bool lane_plan::is_prefix() const {
  return counted || (last == lane_mask::first(repeats <= 1 ? last.end() : lanes_per_repeat));
}

lane_plan counted_plan(std::int64_t count, int lanes) {
  const std::int64_t repeats = divide_up(count, lanes);
  return {lanes, repeats, lane_mask::first(lanes), lane_mask::first(count - (repeats - 1) * lanes), true};
}

strided_lanes::strided_lanes(const operand& given, dtype type, const lane_plan& plan, call_form form)
    : plan_(&plan),
      data_(given.tensor.data),
      lane_bytes_(static_cast<int>(size_of(type))),
      blocks_(plan.lanes_per_repeat * lane_bytes_ / static_cast<int>(block_bytes)),
      block_stride_(given.block_stride),
      repeat_stride_(form == call_form::count ? blocks_ : given.repeat_stride) {}

std::uint32_t strided_lanes::active_bytes(const lane_mask& mask, int index) const {
  if (active_lanes(mask, index) == (1ULL << lanes_per_block()) - 1) return ~0U;
  std::uint32_t bytes = 0;
  for (std::uint64_t rest = active_lanes(mask, index); rest != 0; rest &= rest - 1) {
    bytes |= ((1U << lane_bytes_) - 1) << (std::countr_zero(rest) * lane_bytes_);
  }
  return bytes;
}

std::int64_t strided_lanes::extent() const {
  const lane_plan& plan = *plan_;
  const auto extent_of = [&](std::int64_t repeat) {
    const lane_mask& mask = plan.mask_of(repeat);
    std::int64_t furthest = 0;
    for (int index = blocks_ - 1; index >= 0 && (furthest == 0 || block_stride_ == 0); --index) {
      const std::int64_t used = 64 - std::countl_zero(active_lanes(mask, index));
      const std::int64_t start = (repeat * repeat_stride_ + index * block_stride_) * block_bytes;
      if (used != 0) furthest = std::max(furthest, start + used * lane_bytes_);
    }
    return furthest;
  };
  if (plan.repeats == 0) return 0;
  const bool shorter_last = plan.counted && plan.repeats > 1;
  return std::max(extent_of(plan.repeats - 1), shorter_last ? extent_of(plan.repeats - 2) : 0);
}

// Calls move(first block of a column, its offset among the adjacent lanes, repeats, active bytes). Buffers are made of
// whole blocks, so all of a block with an active lane may be touched.
template <class Move>
void strided_lanes::for_each_column(std::int64_t first, std::int64_t count, Move move) const {
  const lane_plan& plan = *plan_;
  const std::int64_t end = first + count;
  const std::int64_t end_of_most = plan.counted ? std::min(end, plan.repeats - 1) : end;
  for (const auto& [from, to] : {std::pair{first, end_of_most}, std::pair{end_of_most, end}}) {
    for (int index = 0; from < to && index < blocks_; ++index) {
      move(block(from, index), ((from - first) * blocks_ + index) * block_bytes, to - from,
           active_bytes(plan.mask_of(from), index));
    }
  }
}

void strided_lanes::gather(std::int64_t first, std::int64_t count, std::byte* lanes) const {
  for_each_column(first, count, [&](std::byte* place, std::int64_t offset, std::int64_t repeats, std::uint32_t active) {
    move_blocks({lanes + offset, blocks_ * block_bytes, place, repeat_stride_ * block_bytes, repeats, active, false});
  });
}

void strided_lanes::scatter(std::int64_t first, std::int64_t count, const std::byte* lanes) const {
  // Where repeats may overlap, the last must win.
  const std::int64_t together = repeat_stride_ > (blocks_ - 1) * block_stride_ ? count : 1;
  for (std::int64_t done = 0; done < count; done += together) {
    const std::byte* source = lanes + done * blocks_ * block_bytes;
    for_each_column(
        first + done, together, [&](std::byte* place, std::int64_t offset, std::int64_t repeats, std::uint32_t active) {
          if (active != 0)
            move_blocks(
                {place, repeat_stride_ * block_bytes, source + offset, blocks_ * block_bytes, repeats, active, true});
        });
  }
}

}  // namespace ulpgate
