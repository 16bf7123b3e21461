// Compare and Select, which write and read one bit per lane. Built once per instruction set.
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "impl/lanes/mask_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "impl/lanes/formats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ulpgate::HWY_NAMESPACE {
namespace {

static_assert(lane_group == 16, "a group's bits are one 16-bit word");

HWY_INLINE float_mask compared(const instruction& step, floats a, floats b) {
  switch (step.comparison) {
    case CMPMODE::LT: return hn::Lt(a, b);
    case CMPMODE::GT: return hn::Gt(a, b);
    case CMPMODE::EQ: return hn::Eq(a, b);
    case CMPMODE::LE: return hn::Le(a, b);
    case CMPMODE::GE: return hn::Ge(a, b);
    case CMPMODE::NE: break;
  }
  return step.nan_is_unequal ? hn::Not(hn::Eq(a, b)) : hn::Or(hn::Lt(a, b), hn::Gt(a, b));
}

template <class T>
void compare(const instruction step, const lane_job job) {
  for (std::size_t group = 0; group < job.count; group += lane_group) {
    unsigned word = 0;
    for (std::size_t lane = 0; lane < lane_group; lane += hn::Lanes(df)) {
      const floats a = lane_format<T>::load(job.sources[0], (group + lane) & job.index_masks[0]);
      const floats b = lane_format<T>::load(job.sources[1], (group + lane) & job.index_masks[1]);
      std::uint8_t bits[8] = {};
      hn::StoreMaskBits(df, compared(step, a, b), bits);
      word |= (bits[0] | static_cast<unsigned>(bits[1]) << 8) << lane;
    }
    std::memcpy(static_cast<std::byte*>(job.result) + group / 8, &word, lane_group / 8);
  }
}

template <class T>
void compare_integers(CMPMODE mode, const lane_job job) {
  // Whether the result is true where a is below, equal to and above b, by mode.
  constexpr bool verdicts[][3] = {{true, false, false}, {false, false, true}, {false, true, false},
                                  {true, true, false},  {false, true, true},  {true, false, true}};
  const bool* verdict = verdicts[static_cast<int>(mode)];
  for (std::size_t group = 0; group < job.count; group += lane_group) {
    const T* a = static_cast<const T*>(job.sources[0]) + (group & job.index_masks[0]);
    const T* b = static_cast<const T*>(job.sources[1]) + (group & job.index_masks[1]);
    unsigned word = 0;
    for (std::size_t lane = 0; lane < lane_group; ++lane)
      word |= unsigned{a[lane] < b[lane] ? verdict[0] : a[lane] == b[lane] ? verdict[1] : verdict[2]} << lane;
    std::memcpy(static_cast<std::byte*>(job.result) + group / 8, &word, lane_group / 8);
  }
}

// A byte has too few bits for the vector form's test.
void select_bytes(const lane_job job) {
  const auto* bits = static_cast<const std::uint8_t*>(job.sources[2]);
  for (std::size_t lane = 0; lane < job.count; ++lane) {
    const int chosen = (bits[lane / 8] >> lane % 8 & 1) != 0 ? 0 : 1;
    static_cast<std::byte*>(job.result)[lane] =
        static_cast<const std::byte*>(job.sources[chosen])[lane & job.index_masks[chosen]];
  }
}

template <class Word>
void select(const lane_job job) {
  const hn::CappedTag<Word, lane_group> d;
  Word powers[lane_group];
  for (std::size_t lane = 0; lane < lane_group; ++lane) powers[lane] = static_cast<Word>(1ULL << lane);
  for (std::size_t group = 0; group < job.count; group += lane_group) {
    std::uint16_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(job.sources[2]) + group / 8, sizeof word);
    for (std::size_t lane = 0; lane < lane_group; lane += hn::Lanes(d)) {
      const auto a = hn::LoadU(d, static_cast<const Word*>(job.sources[0]) + ((group + lane) & job.index_masks[0]));
      const auto b = hn::LoadU(d, static_cast<const Word*>(job.sources[1]) + ((group + lane) & job.index_masks[1]));
      const auto chosen = hn::TestBit(hn::Set(d, word), hn::LoadU(d, powers + lane));
      hn::StoreU(hn::IfThenElse(chosen, a, b), d, static_cast<Word*>(job.result) + group + lane);
    }
  }
}

}  // namespace

void mask_kernel(const instruction& step, const lane_job& job) {
  if (step.code == opcode::select) {
    const std::size_t size = size_of(step.source);
    return size == 1   ? select_bytes(job)
           : size == 2 ? select<std::uint16_t>(job)
           : size == 4 ? select<std::uint32_t>(job)
                       : select<std::uint64_t>(job);
  }
  if (step.source == dtype::f32) return compare<float>(step, job);
  if (step.source == dtype::f16) return compare<half>(step, job);
  if (step.source == dtype::bf16) return compare<bfloat16>(step, job);
  visit_integer(step.source, [&](auto tag) { compare_integers<typename decltype(tag)::type>(step.comparison, job); });
}

}  // namespace ulpgate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ulpgate {
HWY_EXPORT(mask_kernel);
void run_mask_kernel(const instruction& step, const lane_job& job) { HWY_DYNAMIC_DISPATCH(mask_kernel)(step, job); }
}  // namespace ulpgate
#endif
