#include "validation/operator/layouts/unwritten.h"

#include <cstring>
#include <cwchar>

#include "validation/score/encoding.h"

namespace ulpgate {

std::uint64_t filled_value(dtype type, std::uint16_t pattern) {
  return 0x0001000100010001ULL * pattern & all_ones(type);
}

bool may_be_unwritten(const host_tensor& output) {
  const std::uint64_t bits = filled_value(output.type, first_fill_pattern);
  if (size_of(output.type) != 4)
    return memmem(output.bytes.data(), output.bytes.size(), &bits, size_of(output.type)) != nullptr;
  return std::wmemchr(reinterpret_cast<const wchar_t*>(output.bytes.data()), static_cast<wchar_t>(bits),
                      output.values()) != nullptr;
}

unwritten_elements find_unwritten(const host_tensor& first, const host_tensor& second) {
  const auto is_filled = [](const host_tensor& output, std::uint64_t index, std::uint16_t pattern) {
    return bits_at(output.type, output.bytes.data(), index) == filled_value(output.type, pattern);
  };
  unwritten_elements found;
  for (std::uint64_t index = 0; index < first.values(); ++index) {
    if (!is_filled(first, index, first_fill_pattern) || !is_filled(second, index, second_fill_pattern)) continue;
    if (found.count++ == 0) found.lowest_index = index;
  }
  return found;
}

}  // namespace ulpgate
