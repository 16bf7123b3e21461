#include "validation/tensors/sparse.h"

#include <algorithm>

namespace ulpgate {

std::vector<element_span> windows_of(std::uint64_t elements) {
  constexpr std::uint64_t longest_whole = 1 << 20;
  constexpr std::uint64_t period = 1 << 28;
  constexpr std::uint64_t reach = 1 << 13;  // To either side.
  if (elements <= longest_whole) return {{0, elements}};
  std::vector<element_span> windows;
  for (std::uint64_t start = 0; start <= elements; start += period) {
    for (const std::uint64_t centre : {start, start + elements % period}) {
      const std::uint64_t first = std::max(centre, reach) - reach;
      if (windows.empty() || first > windows.back().first + windows.back().count) windows.push_back({first, 0});
      windows.back().count = std::min(centre + reach, elements) - windows.back().first;
    }
  }
  return windows;
}

host_tensor part_of_input(const host_tensor& pattern, element_span place) {
  std::vector<std::byte> turned = pattern.bytes;
  const std::uint64_t start = turned.empty() ? 0 : place.first * pattern.element_bytes() % turned.size();
  std::ranges::rotate(turned, turned.begin() + static_cast<std::ptrdiff_t>(start));
  host_tensor part = pattern;
  part.reshape({place.count});
  fill_cyclically(part, turned.data(), pattern.values());
  return part;
}

}  // namespace ulpgate
