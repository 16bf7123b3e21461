// Strided and padded copies, atomics, tensor lists and the scalar helpers. Compiled for 2201.
#include <bit>
#include <numeric>

#include "validation/tests/kernel_support.h"

namespace ulpgate::test {
namespace {

struct memory {
  std::vector<float> values = std::vector<float>(256);
  GlobalTensor<float> all;

  memory() {
    std::iota(values.begin(), values.end(), 0);
    all.SetGlobalBuffer(values.data(), values.size());
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(memory_api, memory)

BOOST_AUTO_TEST_CASE(rows_with_gaps) {
  on_core([&](TPipe& pipe) {
    const auto local = filled<float>(pipe, 64, -1);
    DataCopy(local, all, {2, 1, 3, 1});
    BOOST_TEST(holds(local, 32, [](int at) { return at < 8 ? at : at >= 16 && at < 24 ? at + 16 : -1; }));
    DataCopy(local[32], local, {2, 1, 1, 0});
    PipeBarrier<PIPE_ALL>();
    DataCopy(all[128], local[32], {2, 1, 0, 2});
    BOOST_TEST(holds(all[128], 40, [](int at) { return at < 8 ? at : at >= 24 && at < 32 ? at + 8 : 128 + at; }));
  });
}

BOOST_AUTO_TEST_CASE(padded_rows) {
  on_core([&](TPipe& pipe) {
    const auto local = filled<float>(pipe, 64, -1);
    DataCopyPad(local, all[1], DataCopyExtParams{2, 12, 8, 0, 0}, {true, 1, 2, 77});
    const double padded[] = {77, 1, 2, 3, 77, 77, 77, 77, 77, 6, 7, 8, 77, 77, 77, 77, -1};
    BOOST_TEST(holds(local, 17, [&](int at) { return padded[at]; }));
    DataCopyPad(all[100], local, DataCopyParams{2, 8, 0, 4});
    const double stored[] = {77, 1, 102, 77, 6, 105};
    BOOST_TEST(holds(all[100], 6, [&](int at) { return stored[at]; }));

    SetPadValue(55.0F);
    DataCopyPad(local, all[9], DataCopyExtParams{1, 4, 0, 0, 0}, {false, 0, 1, 0});
    BOOST_TEST(holds(local, 8, [](int at) { return at == 0 ? 9 : 55; }));
    DataCopyPad(local, all[9], DataCopyParams{1, 8, 0, 0}, {});  // Without pads, the first element fills the block.
    BOOST_TEST(holds(local, 8, [](int at) { return at == 1 ? 10 : 9; }));
  });
  BOOST_TEST(mentions(fault_of([&](TPipe& pipe) {
                        DataCopyPad(all[255], fresh<float>(pipe, 8), DataCopyParams{1, 8, 0, 0});
                      }),
                      {"dst is out of bounds", "4 bytes past"}));
}

BOOST_AUTO_TEST_CASE(atomics_of_many_blocks) {
  launch(20, [&] {
    TPipe pipe;
    const auto own = filled<float>(pipe, 8, static_cast<double>(GetBlockIdx()));
    SetAtomicAdd<float>();
    DataCopy(all, own, 8);
    SetAtomicMax<half>();
    SetAtomicType<float>();
    DataCopy(all[16], own, 8);
    SetAtomicMin<float>();
    DataCopy(all[32], own, 8);
    GetBlockIdx() % 2 == 0 ? SetAtomicNone() : DisableDmaAtomic();
    DataCopy(all[64 + 8 * GetBlockIdx()], own, 8);
  });
  BOOST_TEST(
      (values[3] == 3 + 190 && values[16] == 19 && values[23] == 23 && values[32] == 0 && values[64 + 8 * 7] == 7));
}

// In any other order, the ones would not all vanish beside 2^24.
BOOST_AUTO_TEST_CASE(atomics_come_in_the_order_of_the_blocks) {
  for (const unsigned threads : {1, 4}) {
    values[0] = 0;
    launch(64,
           [&] {
             TPipe pipe;
             SetAtomicAdd<float>();
             DataCopy(all, filled<float>(pipe, 8, GetBlockIdx() == 0 ? 0x1p24 : 1), 8);
           },
           {.threads = threads});
    BOOST_TEST(values[0] == 0x1p24);
  }
}

BOOST_AUTO_TEST_CASE(filling_global_memory) {
  on_core([&](TPipe&) {
    InitGlobalMemory(all, 3, 7.0F);
    PipeBarrier<PIPE_ALL>();
    InitOutput(all[3], 2);
    PipeBarrier<PIPE_ALL>();
    Fill(all[5], 1, -2.0F);
  });
  BOOST_TEST(std::vector(values.begin(), values.begin() + 7) == (std::vector<float>{7, 7, 7, 0, 0, -2, 6}),
             boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(a_list_of_tensors) {
  const auto address = [&](int at) { return reinterpret_cast<std::uint64_t>(&values[at]); };
  std::uint64_t words[] = {56, 2, 3, 4, 1ULL << 32 | 2, 5, 6, address(10), address(20)};
  BOOST_TEST(mentions(fault_of([&](TPipe&) {
                        const ListTensorDesc list(words);
                        TensorDesc<float> second;
                        list.GetDesc(second, 1);
                        BOOST_TEST((list.GetSize() == 2 && *list.GetDataPtr<float>(0) == 10));
                        BOOST_TEST((second.GetDim() == 2 && second.GetShape(1) == 6 && *second.GetDataPtr() == 20));
                        list.GetDataPtr<float>(2);
                      }),
                      {"ListTensorDesc", "out of bounds"}));
}

BOOST_AUTO_TEST_CASE(a_bound_queue_and_the_calls_without_effect) {
  on_core([&](TPipe& pipe) {
    BOOST_TEST((GetTPipePtr() == &pipe && GetSubBlockIdx() == 0 && GetTaskRation() == 1));
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> through;
    pipe.InitBuffer(through, 1, 32);
    const auto local = through.AllocTensor<float>();
    DataCopy(local, all[8], 8);
    through.EnQue(local);
    SetFlag<HardEvent::MTE2_MTE3>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_MTE3>(EVENT_ID0);
    PipeBarrier<PIPE_ALL>();
    Barrier();
    TQueSync<PIPE_S, PIPE_V>().SetFlag(0);
    DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(all);
    SetSysWorkspace(nullptr);
    PRINTF("%d", 1);
    DumpTensor(local, 0, 8);
    DataCopy(all, through.DeQue<float>(), 8);
    BOOST_TEST(holds(all, 9, [](int at) { return 8 + at % 8; }));
  });
}

BOOST_AUTO_TEST_CASE(idioms_of_older_operators) {
  on_core([](TPipe& pipe) {
    const auto x = tabulated<float>(pipe, 128, std::identity());
    const auto out = filled<float>(pipe, 64, 0);
    ReduceSum(out, x, x, 100);
    BOOST_TEST((GetReduceRepeatSumSpr<float>() == 4950 && GetAccVal() == std::bit_cast<std::int32_t>(4950.0F)));
    AscendCUtils::SetMaskCount<float>();
    AscendCUtils::SetMask<float>(0, 101);
    ReduceSum<float, false>(out, x, x, 1);
    BOOST_TEST(out.GetValue(0) == 5050);
    AscendCUtils::SetMaskNorm<float>();
    AscendCUtils::SetMask<float>(5);
    RepeatReduceSum<float, false>(out, x, 2, 0, 0, 1, 2, 8);
    BOOST_TEST((out.GetValue(0) == 10 && out.GetValue(2) == 330 && AscendCUtils::GetC0Count(4) == 8));
    BOOST_TEST((GetSystemCycle() == 0 && GetSysWorkSpacePtr() == nullptr));

    // Widening in place, from the upper half of the buffer.
    const auto narrow = x.ReinterpretCast<half>()[128];
    for (int at = 0; at < 128; ++at) narrow.SetValue(at, -at);
    Cast(x, narrow, RoundMode::CAST_NONE, 128);
    BOOST_TEST(holds(x, 128, std::negate()));
  });
  BOOST_TEST(mentions(fault_of([](TPipe&) { Trap(); }), {"Trap"}));
}

BOOST_AUTO_TEST_CASE(scalar_helpers) {
  BOOST_TEST(
      (DivCeil(33, 32) == 2 && AlignUp(33, 32) == 64 && CeilDivision(5, 0) == 0 && GetDataBlockSizeInBytes() == 32));
  BOOST_TEST(ToBfloat16(1 + 0x1p-8F).bits() == 0x3f80);  // A tie, to even.
  BOOST_TEST(ToFloat(ToBfloat16(1 + 0x3p-8F)) == 1 + 0x1p-6F);
  BOOST_TEST((SupportType<half, float, half>() && !SupportType<int, float>() && !IsSameType<half, bfloat16_t>::value));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
