// Built once per instruction set.
#include "impl/lanes/block_moves.h"

#include "impl/isa/vector_unit.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/lanes/block_moves.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void move_kernel(const block_move& given) {
  const hn::CappedTag<std::uint8_t, block_bytes> d;
  const auto [to, to_stride, from, from_stride, repeats, active_bytes, keeps_others] = given;
  for (std::size_t first = 0; first < block_bytes; first += hn::Lanes(d)) {
    const std::uint64_t bits = active_bytes >> first;
    const auto active = hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&bits));
    auto* place = reinterpret_cast<std::uint8_t*>(to) + first;
    const auto* fresh = reinterpret_cast<const std::uint8_t*>(from) + first;
    for (std::int64_t at = 0; at < repeats; ++at) {
      const auto old = keeps_others ? hn::LoadU(d, place + at * to_stride) : hn::Zero(d);
      const auto value = active_bytes != 0 ? hn::LoadU(d, fresh + at * from_stride) : old;
      hn::StoreU(hn::IfThenElse(active, value, old), d, place + at * to_stride);
    }
  }
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {
HWY_EXPORT(move_kernel);
void move_blocks(const block_move& move) { HWY_DYNAMIC_DISPATCH(move_kernel)(move); }
}  // namespace ulpgate
#endif
