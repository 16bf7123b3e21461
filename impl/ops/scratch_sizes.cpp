#include <algorithm>
#include <bit>
#include <stdexcept>

#include "impl/core/core.h"
#include "impl/ops/high_level.h"

namespace ulpgate {
namespace {

void require_elements(std::int64_t count) {
  if (count <= 0) throw std::invalid_argument("the shape of a temporary-size query must not be empty");
}

scratch_sizes sizes(std::int64_t largest, std::int64_t smallest) {
  return {static_cast<std::uint32_t>(std::min<std::int64_t>(largest, UINT32_MAX)),
          static_cast<std::uint32_t>(smallest)};
}

}  // namespace

std::uint32_t math_scratch_factor(api function, std::uint32_t type_size, bool reuse_source) {
  const bool wide = type_size == 4;
  switch (function) {
    case api::Log: return 0;
    case api::Floor: return wide ? 0 : 2;
    case api::Sigmoid: return 1;
    case api::Sign: return 3;
    case api::Tanh: return wide ? 1 : 4;
    case api::Erf: return wide ? 3 : 8;
    case api::Sin:
    case api::Cos: return !wide ? 8 : reuse_source ? 2 : 3;
    default: return wide ? 1 : 2;
  }
}

scratch_sizes math_scratch(api function, std::int64_t count, std::uint32_t type_size, bool reuse_source) {
  require_elements(count);
  const std::int64_t factor = math_scratch_factor(function, type_size, reuse_source);
  return sizes(factor * std::max<std::int64_t>(count * type_size, repeat_bytes), factor * repeat_bytes);
}

scratch_sizes round_scratch(int arch, std::int64_t count, std::uint32_t type_size) {
  require_elements(count);
  const std::int64_t factor = (type_size == 2 ? 1 : 0) + (arch == 2002 ? 1 : 0);
  return arch >= 3510 ? sizes(0, 0)
                      : sizes(factor * std::max<std::int64_t>(count * type_size, repeat_bytes), factor * repeat_bytes);
}

scratch_sizes broadcast_scratch(int arch, const broadcast_extents& extents, std::uint32_t type_size) {
  const auto [source_count, source_columns, rows, columns] = extents;
  const auto aligned = [](std::int64_t value, std::int64_t unit) { return divide_up(value, unit) * unit; };
  // Bytes go through half.
  const std::int64_t size = std::max(type_size, 2U);
  const std::int64_t casts = type_size == 1 ? size * (aligned(source_count, 16) + aligned(rows * columns, 16)) : 0;
  const bool is_trivial = source_count == 1 || source_count == rows * columns;
  if (is_trivial ? type_size != 1 : arch >= 3510) return sizes(0, 0);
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

scratch_sizes welford_update_scratch(bool register_based, std::int64_t count, std::uint32_t type_size,
                                     bool reuse_source) {
  if (register_based) return {0, 0};
  require_elements(count);
  const std::int64_t smallest = type_size == 2 ? 768 : reuse_source ? 256 : 512;
  return sizes(divide_up(count, 64) * smallest, smallest);
}

scratch_sizes welford_finalize_scratch(bool register_based, std::int64_t length) {
  require_elements(length);
  if (!register_based) return sizes(length <= 64 ? 1024 : 512 + 8 * length, 1024);
  const auto partials = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(length)) / 64);
  const std::int64_t bytes = 4 * (length + 128 * divide_up(partials, 128));
  return sizes(bytes, bytes);
}

}  // namespace ulpgate
