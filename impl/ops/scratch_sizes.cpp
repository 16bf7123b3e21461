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

scratch_sizes trunc_scratch(std::int64_t count, std::uint32_t type_size) {
  require_elements(count);
  const std::int64_t factor = trunc_scratch_factor(type_size);
  return sizes(factor * std::max<std::int64_t>(count * type_size, repeat_bytes), factor * repeat_bytes);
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
