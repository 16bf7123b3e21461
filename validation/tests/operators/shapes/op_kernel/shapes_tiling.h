#pragma once

#include <cstdint>

// The attribute `form` is one of these numbers.
enum class ShapesForm : std::int64_t {
  // Sound, each with its own idea of the shapes that it takes.
  broadcasts,
  ignores_w,
  needs_weight,
  assumes_two_axes,
  needs_seven_rows,
  // Faulty.
  wrong_at_a_new_key,
  wrong_on_many_rows,
  wrong_on_a_column,
  wrong_on_whole_tiles,
  wraps_both_offsets,
  wraps_input_offset,
  divides_by_length,
  crashes_on_a_width,
};

constexpr std::uint64_t SHAPES_TILE = 2048;

struct ShapesTiling {
  ShapesForm form;
  std::uint64_t rows;
  std::uint64_t columns;
  std::uint64_t rowsPerCore;
  std::uint64_t wRowStep;  // 0 where w repeats.
  std::uint64_t wColumnStep;
};
