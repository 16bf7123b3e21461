// What the vendor's library leaves in registers and in memory, and what it refuses. The expected values were read from
// its source (asc-devkit 9.1.0). Compiled for 2002, 2201 and 3510.
#include <bit>
#include <cmath>

#include "tiling/tiling_api.h"
#include "validation/tests/kernel_support.h"

namespace ulpgate::test {
inline namespace ULPGATE_ARCH_NAMESPACE {
namespace {

constexpr std::uint64_t all = ~0ULL;
constexpr std::uint64_t untouched = 0xabc;

// The statement runs with x, 2,048 floats that are 1, and y, as many zeros.
#define ULPGATE_WITH_TENSORS(...)                                 \
  [&](TPipe& pipe) {                                              \
    [[maybe_unused]] const auto x = filled<float>(pipe, 2048, 1); \
    [[maybe_unused]] const auto y = filled<float>(pipe, 2048, 0); \
    __VA_ARGS__;                                                  \
  }
#define ULPGATE_REFUSES(words, ...) \
  BOOST_TEST(mentions(fault_of(ULPGATE_WITH_TENSORS(__VA_ARGS__)), {"test.cpp:" + std::to_string(__LINE__), words}))
#define ULPGATE_ACCEPTS(...) BOOST_TEST(fault_of(ULPGATE_WITH_TENSORS(__VA_ARGS__)) == "")
#define ULPGATE_LEAVES(bits, ...) \
  on_core(ULPGATE_WITH_TENSORS(SetVectorMask<float>(0, untouched); __VA_ARGS__; BOOST_TEST(low_mask() == (bits))))

std::uint64_t low_mask() { return registers_of({}).mask.low; }
LocalTensor<std::uint8_t> bytes(TPipe& pipe, std::size_t count) { return filled<std::uint8_t>(pipe, count, 0); }

template <TPosition Position, std::size_t Count>
void cycle_buffers(TPipe& pipe, bool all_at_once) {
  TQue<Position, 1> queues[Count];
  for (auto& queue : queues) {
    pipe.InitBuffer(queue, 1, 32);
    queue.EnQue(queue.template AllocTensor<float>());
    if (!all_at_once) queue.FreeTensor(queue.template DeQue<float>());
  }
}

using masked_binary = void (*)(const LocalTensor<float>&, const LocalTensor<float>&, const LocalTensor<float>&,
                               std::uint64_t*, std::uint8_t, const BinaryRepeatParams&);
template <masked_binary Function>
void on_second_lane(const LocalTensor<float>& y, const LocalTensor<float>& x) {
  std::uint64_t mask[] = {2, 0};
  Function(y, x, x, mask, 1, {});
}

}  // namespace

ULPGATE_ARCH_SUITE(vendor_rules)

BOOST_AUTO_TEST_CASE(the_mask_that_each_call_leaves) {
  std::uint64_t kept = 0;
  const auto by_chip = [](std::uint64_t shared, std::uint64_t on_3510) { return target.is_regbase ? on_3510 : shared; };
  ULPGATE_LEAVES(untouched, Compares(bytes(pipe, 32), x, 1.0F, CMPMODE::EQ, 64));
  ULPGATE_LEAVES(untouched, Compare(bytes(pipe, 32), x, y, CMPMODE::EQ, 7, 1, {}));
  ULPGATE_LEAVES(by_chip(all, untouched), Brcb(y, x, 1, {}));
  ULPGATE_LEAVES(by_chip(0x3f, untouched), Gather(y, x, filled<std::uint32_t>(pipe, 72, 0), 0, 70));
  ULPGATE_LEAVES(by_chip(0, 0x2222222222222222), GatherMask(y, x, 4, false, 0, {1, 1, 8, 0}, kept));
  ULPGATE_LEAVES(untouched, CreateVecIndex(y, 0.0F, 8));
  ULPGATE_LEAVES(by_chip(0x7, untouched), CreateVecIndex(y, 0.0F, 19));
  ULPGATE_LEAVES(by_chip(0xffff, untouched), Arange(y, 0.0F, 1.0F, 74));
  ULPGATE_LEAVES(by_chip(0x1f, untouched), ReduceMax(y, x, y[64], 5));
  ULPGATE_LEAVES(by_chip(0x1, untouched), ReduceMin(y, x, y[64], 192));
  ULPGATE_LEAVES(by_chip(0x15, untouched), ReduceMin(y, x, y[64], 192, true));
  ULPGATE_LEAVES(by_chip(0x3, untouched), ReduceMax(y, x, y[64], 130));
  ULPGATE_LEAVES(by_chip(5, untouched), ReduceSum(y, x, y[64], 64, 5, 8));
  ULPGATE_LEAVES(target.id == 2002 ? untouched : all, pipe.Reset());
}

BOOST_AUTO_TEST_CASE(indices_and_starting_values) {
  on_core([](TPipe& pipe) {
    const auto x = tabulated<float>(pipe, 512, [](int at) { return at == 2 * 96 + 9 ? -3 : 0; });
    const auto y = filled<float>(pipe, 64, 0);
    ReduceMin(y, x, y[8], 64, 4, 12, true);
    BOOST_TEST(y.ReinterpretCast<std::uint32_t>()(1) == 2U * 96 + 9);
    ReduceMin(y, filled<float>(pipe, 64, HUGE_VAL), y[8], 64);
    BOOST_TEST(y(0) == (target.is_regbase ? 0x1.fffffep127F : HUGE_VALF));
    // The sums of the four repeats are 2^24, 0, 1 and 1. Only a tree adds the two small ones first.
    ReduceSum(y, tabulated<float>(pipe, 200, [](int at) { return at == 0 ? 0x1p24 : at == 129 || at == 193; }), y[8],
              200);
    BOOST_TEST(y(0) == 0x1p24F + (target.is_regbase ? 2 : 0));
  });
}

#if __NPU_ARCH__ != 3510
BOOST_AUTO_TEST_CASE(the_register_of_the_last_extreme) {
  on_core([](TPipe& pipe) {
    const auto x = tabulated<float>(pipe, 192, [](int at) { return at == 70 ? 5 : at == 60 ? 9 : at == 133 ? -2 : 1; });
    const auto y = filled<float>(pipe, 64, 0);
    float value = 0;
    ReduceRepeat<ReduceType::MAX>(y, x, 50, 3, 1, 1, 8);
#if __NPU_ARCH__ == 2002
    GetReduceRepeatMaxMinSpr(value);
    BOOST_TEST(value == 5);
    ReduceMin(y, x, y[8], 192);
    GetReduceMaxMinCount<float>(value);
#else
    float index = 0;
    GetReduceRepeatMaxMinSpr(value, index);
    BOOST_TEST((value == 5 && std::bit_cast<std::uint32_t>(index) == 70));
    const auto halves = tabulated<half>(pipe, 256, [](int at) { return at == 200 ? -2 : 0; });
    WholeReduceMin(y.ReinterpretCast<half>(), halves, 128, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    std::uint32_t words[2] = {};
    GetReduceMaxMinCount<half>(words[0], words[1]);
    BOOST_TEST((words[0] == 0xc000 && words[1] == 200));
    ReduceMin(y, x, y[8], 192);
    GetReduceMaxMinCount<float>(value, index);
#endif
    BOOST_TEST(value == -2);
  });
}
#endif

BOOST_AUTO_TEST_CASE(memory_that_a_call_uses_unasked) {
  on_core([](TPipe& pipe) {
    const auto x = filled<float>(pipe, target.ub_bytes / 4 - 512, 1);
    const auto bits = bytes(pipe, 32);
    Select(x, bits, x, x, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
    const auto words = x.ReinterpretCast<std::uint32_t>()[target.staging_offset / 4];
    BOOST_TEST(words(31) == (target.is_regbase ? 0x3f800000 : x.GetLength()));
    BOOST_TEST(words(32) == 0x3f800000U);
  });
  on_core(ULPGATE_WITH_TENSORS(Arange(y, 0.0F, 2.0F, 9); BOOST_TEST(y(15) == (target.is_regbase ? 0 : 30))));
  on_core(ULPGATE_WITH_TENSORS(Duplicate(x, 4.0F, 8); Sin<float, true>(y, x, 8); BOOST_TEST(
                                   x(0) == (target.is_regbase ? 4 : 4 - M_PI), boost::test_tools::tolerance(1e-6))));
}

BOOST_AUTO_TEST_CASE(limits_of_every_chip) {
  ULPGATE_REFUSES("overlap", Gather(x, x, filled<std::uint32_t>(pipe, 8, 0), 0, 8));
  ULPGATE_REFUSES("srcBaseOffset", Gather(y, x, filled<std::uint32_t>(pipe, 8, 2), 2, 8));
  ULPGATE_REFUSES("diffValue", Arange(y, 0.0F, -1.0F, 8));
  ULPGATE_REFUSES("only one TPipe", TPipe second);
  ULPGATE_ACCEPTS(pipe.Destroy(); { TPipe second; } TPipe third);
  ULPGATE_REFUSES("aligned to 32", LocalTensor<float>(TPosition::VECIN, 16, 8));
  ULPGATE_REFUSES("multiple of 32", LocalMemAllocator<>().Alloc<half>(8));
  ULPGATE_REFUSES("ends at byte", LocalTensor<float>(TPosition::VECIN, target.ub_bytes, 8));
  ULPGATE_REFUSES("src1 is out of bounds", auto sum = y; sum = x + x[8]);
  ULPGATE_REFUSES("ubWorkspace", GlobalTensor<std::int32_t> counters; SyncAll(counters, LocalTensor<std::int32_t>()));
}

BOOST_AUTO_TEST_CASE(the_counters_of_a_soft_barrier) {
  const global_buffer<std::int32_t> memory(32);
  struct sizes {
    int used_cores = 0;
    int global = 32;
    int local = 32;
  };
  const auto fault_with = [&](sizes given, bool zeroes_first = false) {
    const auto kernel = [&] {
      TPipe pipe;
      GlobalTensor<std::int32_t> counters;
      counters.SetGlobalBuffer(memory.data(), given.global);
      const auto copy = filled<std::int32_t>(pipe, given.local, 0);
      if (zeroes_first) DataCopy(counters, copy, 32);
      SyncAll(counters, copy, given.used_cores);
      SyncAll(counters, copy, given.used_cores);
    };
    return failure_of([&] { launch(4, kernel, {.threads = 1}); });
  };
  const auto counters_are = [&](int count) {
    return std::ranges::count(memory, 0) == 28 && memory[0] == count && memory[8] == count && memory[24] == count;
  };
  BOOST_TEST((fault_with({}).empty() && counters_are(2)));
  BOOST_TEST((fault_with({.used_cores = 2}).empty() && counters_are(4)));
  memory[16] = 7;
  BOOST_TEST(mentions(fault_with({}), {"test.cpp", "must start as zeros", "block 1 is 4 and the next is 7"}));
  BOOST_TEST((fault_with({}, true).empty() && counters_are(2)));
  BOOST_TEST(mentions(fault_with({.global = 24}), {"gmWorkspace", "needs 128 bytes"}));
  BOOST_TEST(mentions(fault_with({.local = 24}), {"ubWorkspace", "needs 128 bytes"}));
  BOOST_TEST(mentions(fault_with({.used_cores = 2, .global = 16}), {"gmWorkspace", "needs 96 bytes"}));
  BOOST_TEST(fault_with({.used_cores = 2, .local = 16}).empty() == target.is_regbase);
  BOOST_TEST(mentions(fault_with({.used_cores = -1}), {"usedCores must be"}));
}

BOOST_AUTO_TEST_CASE(event_ids) {
  const auto fault_with = [](void (*cycle)(TPipe&, bool), bool all_at_once) {
    return fault_of([&](TPipe& pipe) { cycle(pipe, all_at_once); });
  };
  BOOST_TEST(fault_with(cycle_buffers<TPosition::VECOUT, 8>, true) == "");
  BOOST_TEST(mentions(fault_with(cycle_buffers<TPosition::VECOUT, 9>, true), {"8 event ids of V_MTE3"}));
  BOOST_TEST(fault_with(cycle_buffers<TPosition::VECIN, 9>, false).empty() == target.is_regbase);
  BOOST_TEST(mentions(fault_with(cycle_buffers<TPosition::VECIN, 29>, false), {target.is_regbase ? "28" : "V_MTE2"}));
  on_core([](TPipe& pipe) {
    BOOST_TEST((pipe.AllocEventID<HardEvent::V_S>() == 0 && pipe.FetchEventID(HardEvent::V_S) == 1));
    BOOST_TEST((pipe.AllocEventID<HardEvent::V_S>() == 1 && pipe.FetchEventID(HardEvent::S_V) == 0));
    pipe.ReleaseEventID<HardEvent::V_S>(0);
    BOOST_TEST(pipe.FetchEventID<HardEvent::V_S>() == 0);
  });
}

BOOST_AUTO_TEST_CASE(a_tensor_carries_its_shape) {
  const std::uint32_t sizes[9] = {4, 16, 3};
  on_core([&](TPipe& pipe) {
    auto local = fresh<float>(pipe, 64);
    local.SetShapeInfo(ShapeInfo(2, sizes));
    const ShapeInfo carried = local[8].GetShapeInfo();
    BOOST_TEST((GetShapeSize(carried) == 64 && carried.originalShape[1] == 16 && carried.dataFormat == DataFormat::ND));
    GlobalTensor<float> global;
    global.SetShapeInfo({3, sizes, 1, sizes + 2, DataFormat::NZ});
    BOOST_TEST((GetShapeSize(global[8].GetShapeInfo()) == 192 && global.GetShapeInfo().originalShape[0] == 3));
  });
  ULPGATE_REFUSES("at most 8 dimensions", ShapeInfo(9, sizes));
}

BOOST_AUTO_TEST_CASE(valid_code) {
  on_core([](TPipe& /*pipe*/) {
    LocalMemAllocator<> memory;
    auto a = memory.Alloc<TPosition::VECIN, float, 64>();
    const auto b = memory.Alloc<float>(64);
    auto bits = memory.Alloc<std::uint8_t, 32>();
    CreateVecIndex(a, 0.0F, 64);
    Duplicate(LocalTensor<float>(TPosition::VECCALC, 256, 64), 3.0F, 64);
    bits = a >= b;
    BOOST_TEST((bits(0) == 0xf8 && memory.GetCurAddr() == 544 && a.GetPosition() == 9));
    on_second_lane<Add<float>>(a, b);
    BOOST_TEST((a(0) == 0 && a(1) == 6 && a(2) == 2));
    void (*const root)(const LocalTensor<float>&, const LocalTensor<float>&, const std::int32_t&) = Sqrt;
    root(a, a[0], 64);
    BOOST_TEST(a(49) == 7);
  });
  on_core(ULPGATE_WITH_TENSORS(WelfordUpdate(y, y[64], y, y[64], x, {1, 64, 64, 0.25F});
                               BOOST_TEST((y(63) == 0.25 && y(127) == 0.75))));
  std::uint32_t largest = 0;
  std::uint32_t smallest = 0;
  GetGeluMaxMinTmpSize(TensorShape({1000}), 2, largest, smallest);
  BOOST_TEST((largest == 12000 && smallest == 768));
}

#if __NPU_ARCH__ != 3510
BOOST_AUTO_TEST_CASE(the_least_temporary_buffers) {
  const auto needs = [](std::uint32_t least, auto call) {
    for (const std::uint32_t size : {least - 32, least}) {
      const std::string fault = fault_of(ULPGATE_WITH_TENSORS(call(y, x, bytes(pipe, size))));
      BOOST_TEST(fault.empty() == (size == least), size << " bytes: " << fault);
    }
  };
  const auto halves = [](const LocalTensor<float>& tensor) { return tensor.ReinterpretCast<half>(); };
  needs(256, [&](auto y, auto x, auto buffer) { Tanh(halves(y), halves(x), buffer, 8); });
  needs(512, [&](auto y, auto x, auto buffer) { Erf(halves(y), halves(x), buffer, 8); });
  needs(192, [&](auto y, auto x, auto buffer) { Sign(halves(y), halves(x), buffer, 8); });
  needs(384, [&](auto y, auto x, auto buffer) { Gelu<half, true>(halves(y), halves(x), buffer, 8); });
  needs(target.id == 2002 ? 256 : 128, [&](auto y, auto x, auto buffer) { Round(halves(y), halves(x), buffer, 8); });
  needs(384, [](auto y, auto x, auto buffer) { Cos(y, x, buffer, 8); });
  needs(256, [](auto y, auto x, auto buffer) { Cos<float, true>(y, x, buffer, 8); });
  needs(128, [](auto y, auto x, auto buffer) { ReduceMax(y, x, buffer.template ReinterpretCast<float>(), 1030); });
  needs(160,
        [](auto y, auto x, auto buffer) { ReduceMax(y, x, buffer.template ReinterpretCast<float>(), 1024, true); });
  ULPGATE_ACCEPTS(Sigmoid(y, x, bytes(pipe, 32), 64));
}
#endif

#if __NPU_ARCH__ != 2002
BOOST_AUTO_TEST_CASE(casts_wrap_once_saturation_is_off) {
  on_core([](TPipe& pipe) {
    const double values[] = {257, -1.5, 0x1p40, 65537, HUGE_VAL, -HUGE_VAL, NAN, -32769};
    const double wrapped[] = {257, -2, 0, 1, 32767, -32768, 0, 32767};
    const auto y = filled<std::int16_t>(pipe, 16, 9);
    SetSaturationFlag<SaturationMode::CAST>(false);
    Cast(y, tabulated<float>(pipe, 8, [&](int at) { return values[at]; }), RoundMode::CAST_RINT, 8);
    BOOST_TEST(holds(y, 8, [&](int at) { return wrapped[at]; }));
    Cast(y, filled<std::int32_t>(pipe, 8, -65538), RoundMode::CAST_NONE, 8);
    BOOST_TEST(y(7) == -2);
  });
  BOOST_TEST(mentions(failure_of([] { launch(9, [] { SyncAll(); }, {.cores = 8}); }), {"9 blocks", "8 cores"}));
}
#endif

#if __NPU_ARCH__ == 3510
BOOST_AUTO_TEST_CASE(the_types_of_3510) {
  on_core([](TPipe& pipe) {
    // The product is 1 + 2^-6 + 2^-14, and it is rounded before the sum.
    const auto y = filled<bfloat16_t>(pipe, 16, -1 - 0x1p-6);
    Axpy(y, filled<bfloat16_t>(pipe, 16, 1 + 0x1p-7), bfloat16_t(1 + 0x1p-7), 16);
    BOOST_TEST(static_cast<float>(y(0)) == 0);
    const auto wide = filled<std::int64_t>(pipe, 200, 0x1p40);
    MulAddDst(wide, filled<std::int64_t>(pipe, 200, -3), filled<std::int64_t>(pipe, 200, 5), 200);
    ReduceSum(wide, wide, wide, 200);
    BOOST_TEST(wide(0) == 200 * ((1LL << 40) - 15));
    ReduceSum(fresh<float>(pipe, 8), filled<float>(pipe, 8, 2), fresh<float>(pipe, 8), 8);
    ReduceSum(fresh<half>(pipe, 16), filled<half>(pipe, 16, 3), fresh<half>(pipe, 16), 16);
    BOOST_TEST((GetReduceRepeatSumSpr<float>() == 16 && static_cast<float>(GetReduceRepeatSumSpr<half>()) == 48));
  });
}

BOOST_AUTO_TEST_CASE(sums_of_short_integers_and_signs_of_long_ones) {
  on_core([](TPipe& pipe) {
    const auto sums = filled<std::int32_t>(pipe, 8, 9);
    const auto x = tabulated<std::int16_t>(pipe, 256, [](int at) { return at < 128 ? -32768 : 1000; });
    ReduceRepeat<ReduceType::SUM>(sums, x, 100, 2, 2, 1, 8);
    BOOST_TEST((sums(0) == -3276800 && sums(1) == 9 && sums(2) == 100000));
    const auto unsigned_sums = sums.ReinterpretCast<std::uint32_t>();
    WholeReduceSum<std::uint16_t>(unsigned_sums, x.ReinterpretCast<std::uint16_t>(), 128, 1, 1, 1, 8);
    BOOST_TEST(unsigned_sums(0) == 128U * 32768);

    const double values[] = {-0x1p63, -1, 0, 0x1p32, 7};
    const double signs[] = {-1, -1, 0, 1, 7};
    const auto wide = tabulated<std::int64_t>(pipe, 8, [&](int at) { return values[at % 5]; });
    Sign(wide, wide, 4);
    BOOST_TEST(holds(wide, 5, [&](int at) { return signs[at]; }));
  });
}
#endif

BOOST_AUTO_TEST_CASE(a_call_through_a_pointer_names_its_own_line) {
  using tensor = const LocalTensor<float>&;
  void (*const volatile root)(tensor, tensor, const std::int32_t&) = Sqrt;
  void (*const volatile sum)(tensor, tensor, std::int32_t, std::int32_t, std::int32_t, std::int32_t, std::int32_t) =
      WholeReduceSum;
  ULPGATE_REFUSES("Sqrt: dst must be aligned", root(y[1], x, 8));
  ULPGATE_REFUSES("WholeReduceSum: src is out of bounds", sum(y, x, 64, 33, 1, 1, 8));
}

#if __NPU_ARCH__ == 2201
BOOST_AUTO_TEST_CASE(the_limits_of_moves) {
  const auto offsets = [](TPipe& pipe) { return filled<std::uint32_t>(pipe, 8, 0); };
  ULPGATE_REFUSES("the count must be below 16384", Gather(y, x, offsets(pipe), 0, 16384));
  ULPGATE_REFUSES("must be at most 4095", Copy(y, x, 64, 2, {1, 1, 4096, 8}));
  ULPGATE_ACCEPTS(Copy(y, x, 64, 1, {1, 1, 4096, 8}));
  const std::uint32_t column[] = {16, 1};
  const std::uint32_t square[] = {16, 16};
  ULPGATE_REFUSES("axis must be", Broadcast<float, 2, 0>(y, x, square, column));
  ULPGATE_REFUSES("buffer is too small", Broadcast<float, 2, 1>(y, x, square, column, bytes(pipe, 32)));
  const global_buffer<std::int64_t> memory(4);
  GlobalTensor<std::int64_t> wide;
  wide.SetGlobalBuffer(memory.data());
  const DataCopyExtParams row(1, 8, 0, 0, 0);
  ULPGATE_REFUSES("must be 0", DataCopyPad(y.ReinterpretCast<std::int64_t>(), wide, row, {true, 0, 1, 5}));
  ULPGATE_ACCEPTS(DataCopyPad(y.ReinterpretCast<std::int64_t>(), wide, row, {true, 0, 1, 0}));
}
#endif

#if __NPU_ARCH__ == 3510
BOOST_AUTO_TEST_CASE(halves_are_gathered_by_an_index_of_16_bits) {
  const auto gather = [](TPipe& pipe, double offset) {
    Gather(fresh<half>(pipe, 16), fresh<half>(pipe, 70000), filled<std::uint32_t>(pipe, 8, offset), 0, 8);
  };
  ULPGATE_ACCEPTS(gather(pipe, 131070));
  BOOST_TEST(mentions(fault_of([&](TPipe& pipe) { gather(pipe, 131072); }), {"must be at most 131071"}));
}
#endif

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate::test
