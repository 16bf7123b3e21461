#include <algorithm>
#include <bit>
#include <stdexcept>

#include "impl/arch/table.h"
#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

void require_elements(std::int64_t count) {
  if (count <= 0) throw std::invalid_argument("the shape of a temporary-size query must not be empty");
}

scratch_sizes sizes(std::int64_t largest, std::int64_t smallest) {
  return {static_cast<std::uint32_t>(std::min<std::int64_t>(largest, UINT32_MAX)),
          static_cast<std::uint32_t>(smallest)};
}

scratch_sizes times_source(std::int64_t factor, std::int64_t count, std::uint32_t type_size) {
  require_elements(count);
  return sizes(factor * std::max<std::int64_t>(count * type_size, repeat_bytes), factor * repeat_bytes);
}

}  // namespace

// The host library has one answer for all chips, which is that of 2201.
std::uint32_t math_scratch_factor(math_function& function, std::uint32_t type_size, bool reuse_source) {
  const math_options options{.type = type_size == 4 ? dtype::f32 : dtype::f16, .reuse_source = reuse_source};
  return function(architectures[architecture_index(2201)], options).temporaries;
}

scratch_sizes math_scratch(math_function& function, std::int64_t count, std::uint32_t type_size, bool reuse_source) {
  return times_source(math_scratch_factor(function, type_size, reuse_source), count, type_size);
}

// For half, it counts the function's floats as if they were halves.
std::uint32_t round_scratch_factor(int arch, std::uint32_t type_size) {
  const math_options options{.type = type_size == 4 ? dtype::f32 : dtype::f16};
  return recipes::Round(architectures[architecture_index(arch)], options).temporaries * type_size / 4;
}

scratch_sizes round_scratch(int arch, std::int64_t count, std::uint32_t type_size) {
  return times_source(round_scratch_factor(arch, type_size), count, type_size);
}

// Three floats for each element, which covers every variant.
scratch_sizes gelu_scratch(std::int64_t count) { return times_source(3, count, sizeof(float)); }

scratch_sizes broadcast_scratch(int arch, const broadcast_extents& extents, std::uint32_t type_size) {
  const auto [source_count, source_columns, rows, columns] = extents;
  const auto aligned = [](std::int64_t value, std::int64_t unit) { return divide_up(value, unit) * unit; };
  // Bytes go through half.
  const std::int64_t size = std::max(type_size, 2U);
  const std::int64_t casts = type_size == 1 ? size * (aligned(source_count, 16) + aligned(rows * columns, 16)) : 0;
  const bool is_trivial = source_count == 1 || source_count == rows * columns;
  if (is_trivial ? type_size != 1 : architectures[architecture_index(arch)].library == workplace::registers)
    return sizes(0, 0);
  if (is_trivial || source_columns != 1) return sizes(casts + block_bytes, casts + block_bytes);
  if (arch == 2002)
    return sizes(casts + block_bytes + rows * columns * size, casts + block_bytes * (1 + divide_up(columns, 8)));
  const std::int64_t padded_row = columns * size % block_bytes == 0 ? 0 : aligned(columns * size, block_bytes);
  return sizes(casts + aligned(rows, 8) * block_bytes + rows * padded_row,
               casts + block_bytes / size * (block_bytes + padded_row));
}

scratch_sizes clamp_scratch(std::int64_t count, std::uint32_t type_size) {
  require_elements(count);
  const std::int64_t smallest = type_size == 4 ? 64 : 128;
  return sizes(std::max(count, smallest), smallest);
}

scratch_sizes welford_update_scratch(workplace library, std::int64_t count, std::uint32_t type_size,
                                     bool reuse_source) {
  if (library == workplace::registers) return {0, 0};
  require_elements(count);
  const std::int64_t smallest = type_size == 2 ? 768 : reuse_source ? 256 : 512;
  return sizes(divide_up(count, 64) * smallest, smallest);
}

scratch_sizes welford_finalize_scratch(workplace library, std::int64_t length) {
  require_elements(length);
  if (library == workplace::memory) return sizes(length <= 64 ? 1024 : 512 + 8 * length, 1024);
  const auto partials = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(length)) / 64);
  const std::int64_t bytes = 4 * (length + 128 * divide_up(partials, 128));
  return sizes(bytes, bytes);
}

}  // namespace ulpgate
