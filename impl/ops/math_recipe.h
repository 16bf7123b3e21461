// How an architecture computes a high-level function of one input. The steps, their order and the constants are those
// of the vendor's source (asc-devkit 9.1.0), and so are their errors.
#pragma once

#include <optional>

#include "impl/ops/lane_values.h"

namespace ulpgate {

using lane_sequence = lane_values(const lane_values& x);

struct math_recipe {
  lane_sequence* sequence = nullptr;
  std::optional<RoundMode> rounding;  // In place of a sequence: one instruction that rounds to a whole number.
  void (*of_integers)(const core& state, const math_call& call) = nullptr;  // lane_values holds only floats.

  bool half_in_float = true;  // Half is widened first, and narrowed afterwards.
  RoundMode narrowing = RoundMode::CAST_NONE;

  // The rest is for a library that works in memory. It needs this many elements of its buffer for each of the source.
  std::uint32_t temporaries = 0;
  std::uint32_t least_piece = 32;  // In elements. It takes the source in pieces that fit the buffer.
  bool writes_buffer = true;
  bool rereads_source = false;  // After it has written the result, so it cannot work in place.
  lane_sequence* left_in_source = nullptr;
};

// Of the source's type, for each temporary value that is held in float.
constexpr std::uint32_t in_floats(std::uint32_t count, const math_options& options) {
  return count * sizeof(float) / size_of(options.type);
}

}  // namespace ulpgate
