// Counts through the bit patterns of a type. Built once per instruction set, since a sweep does it 2^32 times.
#include "validation/sweep/inputs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "validation/sweep/every_input.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Word>
void count_up(std::uint64_t first, std::size_t count, void* values) {
  const hn::CappedTag<Word, 8> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto step = hn::Set(d, static_cast<Word>(lanes));
  auto next = hn::Iota(d, static_cast<Word>(first));
  for (auto *at = static_cast<Word*>(values), *end = at + count; at != end; at += 2 * lanes) {
    hn::StoreU(next, d, at);
    hn::StoreU(hn::Add(next, step), d, at + lanes);
    next = hn::Add(next, hn::Add(step, step));
  }
}

}  // namespace

// The count is a multiple of 256.
void counting_kernel(std::size_t size, std::uint64_t first, std::size_t count, void* values) {
  if (size == 4) return count_up<std::uint32_t>(first, count, values);
  if (size == 2) return count_up<std::uint16_t>(first, count, values);
  count_up<std::uint8_t>(first, count, values);
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {

HWY_EXPORT(counting_kernel);

input_set every_input(dtype type) {
  const auto fill = [type](std::uint64_t first, std::size_t count, std::span<void* const> inputs) {
    HWY_DYNAMIC_DISPATCH(counting_kernel)(size_of(type), first, count, inputs[0]);
  };
  return {all_ones(type) + 1, fill, true};
}

}  // namespace ulpgate
#endif
