// Level 0: masks, strides, the mask register and the sums. Compiled for one architecture of each style.
#include <algorithm>
#include <cmath>
#include <span>

#include "validation/sweep/random.h"
#include "validation/tests/kernel_support.h"

namespace ulpgate::test {
namespace {

constexpr int id = target.id;
constexpr std::uint64_t count_150[] = {150, 0};

// Where lane i of repeat r lies, as the vendor's formula gives it.
template <class T>
std::size_t place(int lane, int repeat, int block_stride, int repeat_stride) {
  constexpr int per_block = 32 / sizeof(T);
  return (repeat * repeat_stride + lane / per_block * block_stride) * per_block + lane % per_block;
}

// call(dst, a, b, mask, repeats, strides) must equal naive(a, b) on each active lane, and leave all else alone.
template <class To, class From, class Call, class Naive>
void compare_with_naive_loop(std::uint64_t seed, Call call, Naive naive) {
  constexpr int lanes = 256 / std::max(sizeof(To), sizeof(From));
  constexpr std::size_t size =
      10432 / std::min(sizeof(To), sizeof(From));  // The furthest block, within Kirin's buffer.
  random_stream random(seed);
  on_core([&](TPipe& pipe) {
    const LocalTensor<From> sources[] = {fresh<From>(pipe, size), fresh<From>(pipe, size)};
    for (const auto& source : sources)
      std::generate_n(source.GetPhyAddr(), size, [&] { return static_cast<From>(random.between(-40, 40)); });
    const auto result = fresh<To>(pipe, size);
    for (int turn = 0; turn < 150; ++turn) {
      const auto stride = [&](int lowest, int highest, int usual) {
        return static_cast<std::uint8_t>(turn % 4 == 0 ? usual : random.between(lowest, highest));
      };
      const BinaryRepeatParams strides{stride(1, 3, 1),
                                       stride(0, 3, 1),
                                       stride(0, 3, 1),
                                       stride(0, 16, lanes * sizeof(To) / 32),
                                       stride(0, 16, lanes * sizeof(From) / 32),
                                       stride(0, 16, lanes * sizeof(From) / 32)};
      const auto repeats = static_cast<std::uint8_t>(random.between(0, 20));
      const int prefix = turn % 8 == 0 ? lanes : random.between(1, lanes);
      std::uint64_t bits[2] = {(random.bits() >> random.below(64)) | 1, lanes > 64 ? random.bits() : 0};
      const bool by_bits = turn % 3 == 1;

      std::vector<To> expected(size, 77);
      std::ranges::copy(expected, result.GetPhyAddr());
      by_bits ? call(result, sources[0], sources[1], bits, repeats, strides)
              : call(result, sources[0], sources[1], std::uint64_t(prefix), repeats, strides);
      for (int repeat = 0; repeat < repeats; ++repeat) {
        for (int lane = 0; lane < lanes; ++lane) {
          if (by_bits ? (bits[lane / 64] >> lane % 64 & 1) == 0 : lane >= prefix) continue;
          expected[place<To>(lane, repeat, strides.dstBlkStride, strides.dstRepStride)] = static_cast<To>(
              naive(sources[0](place<From>(lane, repeat, strides.src0BlkStride, strides.src0RepStride)),
                    sources[1](place<From>(lane, repeat, strides.src1BlkStride, strides.src1RepStride))));
        }
      }
      BOOST_TEST_REQUIRE(std::ranges::equal(expected, std::span(result.GetPhyAddr(), size)),
                         "seed " << seed << ", turn " << turn);
    }
  });
}

UnaryRepeatParams unary(const BinaryRepeatParams& s) {
  return {s.dstBlkStride, s.src0BlkStride, s.dstRepStride, s.src0RepStride};
}

// How many of 256 floats a call writes.
template <class Call>
std::ptrdiff_t written_by(TPipe& pipe, Call call) {
  const auto result = filled<float>(pipe, 256, 0);
  call(result, filled<float>(pipe, 256, 0));
  return std::count(result.GetPhyAddr(), result.GetPhyAddr() + 256, 1.0F);
}

constexpr auto from_register = [](const auto& y, const auto& x) {
  Exp<float, false>(y, x, MASK_PLACEHOLDER_LIST, 1, {});
};

// The low word of the mask register, in normal mode and in counter mode, after a call that found `kept` there.
using mask_words = std::pair<std::uint64_t, std::uint64_t>;
constexpr std::uint64_t kept = 12;

template <class Call>
mask_words left_by(Call call) {
  mask_words left;
  on_core([&](TPipe& pipe) {
    const auto x = filled<float>(pipe, 128, 0);
    const auto y = filled<float>(pipe, 128, 0);
    const auto zeros = filled<std::uint32_t>(pipe, 128, 0);
    for (std::uint64_t* word : {&left.first, &left.second}) {
      SetVectorMask<float>(0, kept);
      call(y, x, zeros);
      *word = registers_of({}).mask.low;
      SetMaskCount();
    }
  });
  return left;
}

}  // namespace

ULPGATE_ARCH_SUITE(masks)

BOOST_AUTO_TEST_CASE(level_0_equals_a_naive_loop) {
  compare_with_naive_loop<half, half>(
      1, [](auto y, auto a, auto, auto mask, auto n, auto s) { Relu(y, a, mask, n, unary(s)); },
      [](float a, float) { return std::max(a, 0.0F); });
  compare_with_naive_loop<float, float>(
      2, [](auto y, auto a, auto b, auto mask, auto n, auto s) { Sub(y, a, b, mask, n, s); }, std::minus<float>());
  compare_with_naive_loop<float, float>(
      3, [](auto y, auto a, auto, auto mask, auto n, auto s) { Muls(y, a, 3.0F, mask, n, unary(s)); },
      [](float a, float) { return 3 * a; });
  compare_with_naive_loop<std::int16_t, std::int16_t>(
      4, [](auto y, auto a, auto, auto mask, auto n, auto s) { Not(y, a, mask, n, unary(s)); },
      [](int a, int) { return -1 - a; });
  compare_with_naive_loop<half, half>(
      5,
      [](auto y, auto, auto, auto mask, auto n, auto s) {
        Duplicate(y, half(5), mask, n, s.dstBlkStride, s.dstRepStride);
      },
      [](float, float) { return 5; });
  const auto cast = [](auto y, auto a, auto, auto mask, auto n, auto s) {
    Cast(y, a, RoundMode::CAST_NONE, mask, n, unary(s));
  };
  compare_with_naive_loop<half, float>(6, cast, [](float a, float) { return a; });
  compare_with_naive_loop<half, std::int8_t>(7, cast, [](int a, int) { return a; });
}

BOOST_AUTO_TEST_CASE(the_mask_that_a_call_leaves) {
  constexpr bool shared = id == 1001 || id == 2201;
  constexpr std::uint64_t three_bits[] = {0b10101, 0};
  on_core([&](TPipe& pipe) {
    const auto x = filled<float>(pipe, 128, 0);
    const auto after = [&](auto call) {
      SetVectorMask<float>(20);
      call();
      return written_by(pipe, from_register);
    };
    // 3102 has only its argument, the placeholder.
    BOOST_TEST(after([] {}) == (id == 3102 ? 0 : 20));
    if (id == 3102) return;
    BOOST_TEST(after([&] { Abs(x, x, 7, 1, {}); }) == (shared ? 7 : 20));
    BOOST_TEST(after([&] { Abs(x, x, three_bits, 1, {}); }) == 3);
    BOOST_TEST(after([&] { Abs(x, x, 70); }) == (id == 2201 ? 64 : id == 1001 ? 6 : 20));
    BOOST_TEST(after([] { ResetMask(); }) == 64);
  });
}

// From where dav_m300, dav_m310, dav_l300, dav_3510 and dav_m510 call SetVectorMask.
#if __NPU_ARCH__ > 2201
#define ULPGATE_LEAVES(words, ...) \
  BOOST_TEST((left_by([&](auto y, [[maybe_unused]] auto x, [[maybe_unused]] auto zeros) { __VA_ARGS__; }) == (words)))

constexpr std::uint64_t mask_21[] = {21, 0};

BOOST_AUTO_TEST_CASE(the_mask_that_other_calls_leave) {
  const mask_words never{kept, kept}, in_normal_mode{21, kept}, always{21, 21};
  const auto by_chip = [](mask_words on_3002, mask_words on_3102, mask_words on_kirin, mask_words on_regbase) {
    return id == 3002 ? on_3002 : id == 3102 ? on_3102 : target.is_regbase ? on_regbase : on_kirin;
  };
  ULPGATE_LEAVES(by_chip(never, never, never, in_normal_mode), Compare(zeros, y, x, CMPMODE::EQ, mask_21, 1, {}));
  ULPGATE_LEAVES(by_chip(never, never, always, always),
                 Select(y, zeros, x, x, SELMODE::VSEL_TENSOR_TENSOR_MODE, mask_21, 1, {}));
  ULPGATE_LEAVES(by_chip(always, never, always, always), WholeReduceSum(y, x, mask_21, 1, 1, 1, 8));
  ULPGATE_LEAVES(by_chip(always, never, always, always), BlockReduceMax(y, x, 1, mask_21, 1, 1, 8));
  ULPGATE_LEAVES(never, WholeReduceMax(y, x, 5, 1, 1, 1, 8));
  ULPGATE_LEAVES(by_chip(never, never, in_normal_mode, in_normal_mode), ReduceSum(y, x, y[64], mask_21, 1, 8));
  ULPGATE_LEAVES(by_chip(never, never, in_normal_mode, in_normal_mode), ReduceMin(y, x, y[64], mask_21, 1, 8));
  ULPGATE_LEAVES(never, ReduceMax(y, x, y[64], 70));
  ULPGATE_LEAVES(by_chip(always, always, in_normal_mode, in_normal_mode), Copy(y, x, mask_21, 1, {}));
  ULPGATE_LEAVES(by_chip(never, never, never, {0x5555'5555'5555'5555, 0x5555'5555'5555'5555}), std::uint64_t count = 0;
                 GatherMask(y, x, 1, false, 0, {1, 1, 8, 0}, count));
#if __NPU_ARCH__ != 3003
  ULPGATE_LEAVES(by_chip({0xffff, 0xffff}, {0xffff, 0xffff}, never, never), Arange(y, 0.0F, 1.0F, 74));
#endif
#if __NPU_ARCH__ != 3102
  ULPGATE_LEAVES(never, Brcb(y, x, 1, {}));
  ULPGATE_LEAVES(id == 3002 ? always : in_normal_mode, Compares(zeros, y, 0.0F, CMPMODE::EQ, mask_21, 1, {}));
  ULPGATE_LEAVES(id == 3002 ? always : in_normal_mode, CreateVecIndex(y, 0.0F, mask_21, 1, 1, 8));
  ULPGATE_LEAVES(id == 3002 ? always : in_normal_mode, Gather(y, x, zeros, 0, mask_21, 1, 8));
  ULPGATE_LEAVES(by_chip(never, never, {0x1f, kept}, {0x1f, kept}), Gather(y, x, zeros, 0, 5, 1, 8));
  ULPGATE_LEAVES(by_chip(never, never, {0x3f, kept}, never), Gather(y, x, zeros, 0, 70));
#endif
}

#if __NPU_ARCH__ != 3102
BOOST_AUTO_TEST_CASE(compares_keeps_to_its_mask) {
  on_core([](TPipe& pipe) {
    const auto found = filled<std::uint8_t>(pipe, 32, 0);
    Compares(found, filled<float>(pipe, 64, 1), 1.0F, CMPMODE::EQ, 3, 1, {});
    BOOST_TEST(found(0) == 0b111);
  });
}
#endif
#endif

BOOST_AUTO_TEST_CASE(is_set_mask_and_counter_mode) {
  constexpr bool counts = id != 3002 && id != 3102;
  on_core([&](TPipe& pipe) {
    SetVectorMask<float>(20);
    BOOST_TEST(written_by(pipe, [](auto y, auto x) { Exp<float, false>(y, x, 5, 1, {}); }) == (counts ? 20 : 5));
    BOOST_TEST(written_by(pipe, [](auto y, auto x) { Exp(y, x, 1000, 2, {}); }) == 128);
    SetMaskCount();
    // Where counter mode is ignored, 150 is four bits.
    BOOST_TEST(written_by(pipe, [](auto y, auto x) { Exp(y, x, count_150, 1, {}); }) == (counts ? 150 : 4));
    BOOST_TEST(written_by(pipe, [](auto y, auto x) { Exp(y, x, 3, 1, {}); }) == (id == 1001 || id == 2201 ? 7 : 3));
    SetVectorMask<float, MaskMode::COUNTER>(100);
    BOOST_TEST(written_by(pipe, from_register) == (counts ? 100 : id == 3002 ? 3 : 0));
    BOOST_TEST(written_by(pipe, [](auto y, auto x) { Exp(y, x, 9); }) == 9);
    if (id == 2201) BOOST_TEST(written_by(pipe, from_register) == 64);
  });
}

#if __NPU_ARCH__ == 3003
BOOST_AUTO_TEST_CASE(the_soft_barrier_of_kirin_needs_no_workspace) {
  BOOST_TEST(fault_of([](TPipe&) { SyncAll(GlobalTensor<std::int32_t>(), LocalTensor<std::int32_t>()); }) == "");
}
#endif

BOOST_AUTO_TEST_CASE(a_zero_mask) {
  const std::string fault = fault_of([](TPipe& pipe) {
    BOOST_TEST(written_by(pipe, [](auto y, auto x) { Exp(y, x, std::uint64_t{0}, 1, {}); }) == 0);
  });
  BOOST_TEST(fault.empty() == (id != 1001));
}

BOOST_AUTO_TEST_CASE(sums_of_groups) {
  on_core([](TPipe& pipe) {
    const auto x = fresh<half>(pipe, 512);
    for (int at = 0; at < 512; ++at) x.SetValue(at, at % 16);
    const auto sums = filled<half>(pipe, 256, -1);
    const float masked = id == 1001 || id == 2201 ? -1 : 0;
    PairReduceSum(sums, x, 2, 5, 1, 1, 8);
    BOOST_TEST((sums(0) == 1 && sums(1) == 5 && sums(2) == 4 && sums(3) == masked && sums(65) == 5 && sums(128) == -1));
    Duplicate(sums, half(-1), 256);
    ReduceDataBlock<ReduceType::SUM>(sums, x, 19, 2, 2, 1, 16);
    BOOST_TEST((sums(0) == 120 && sums(1) == 3 && sums(2) == masked && sums(8) == -1 && sums(17) == 3));
    WholeReduceSum(sums[41], x, 128, 3, 2, 1, 8);
    BOOST_TEST((sums(41) == 960 && sums(42) == -1 && sums(45) == 960));
  });
}

// In half, 2048 + 1 is 2048, so each order of these four repeats gives another sum.
BOOST_AUTO_TEST_CASE(reduce_sum_takes_the_chips_order) {
  on_core([](TPipe& pipe) {
    const auto x = filled<half>(pipe, 512, 0);
    x.SetValue(0, 2048);
    for (const int at : {129, 257, 385}) x.SetValue(at, 1);
    const auto sum = fresh<half>(pipe, 16);
    const auto work = fresh<half>(pipe, 16);
    ReduceSum(sum, x, work, 512);
    BOOST_TEST(static_cast<float>(sum(0)) == (id == 2201 ? 2048.0F : id == 3510 ? 2052.0F : 2050.0F));
    ReduceSum(sum, x, work, 128, 4, 8);
    BOOST_TEST(static_cast<float>(sum(0)) == 2050.0F);
  });
}

BOOST_AUTO_TEST_CASE(compare_and_select) {
  on_core([](TPipe& pipe) {
    const auto x = fresh<float>(pipe, 128);
    for (int at = 0; at < 128; ++at) x.SetValue(at, at == 3 ? NAN : static_cast<float>(at % 5));
    const auto bits = fresh<std::uint8_t>(pipe, 32);
    Compare(bits, x, filled<float>(pipe, 128, 1), CMPMODE::NE, 128);
    BOOST_TEST(bits(0) == (target.is_regbase ? 0b10111101 : 0b10110101));
    const auto twos = filled<float>(pipe, 128, 2);
    Compare(bits, x, twos, CMPMODE::GE, 128);
    const auto select = [&] { Select(twos, bits, x, -1.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 70); };
    if (target.id == 1001) {
      BOOST_TEST(mentions(failure_of(select), {"selMode must be VSEL_CMPMASK_SPR"}));
      return;
    }
    select();
    for (int at = 0; at < 128; ++at)
      BOOST_TEST_REQUIRE(twos(at) == (at >= 70 ? 2.0F : at % 5 >= 2 && at != 3 ? x(at) : -1.0F));
  });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
