// Buffers, queues, checks and launches. Compiled for 2201.
#include <atomic>
#include <cmath>

#include "validation/tests/kernel_support.h"

namespace ulpgate::test {
namespace {

// The statement runs with x, 256 floats at the start of the unified buffer. The fault must name this very line.
#define ULPGATE_EXPECT_FAULT(statement, ...)                                     \
  BOOST_TEST(mentions(fault_of([&]([[maybe_unused]] TPipe& pipe) {               \
                        [[maybe_unused]] const auto x = fresh<float>(pipe, 256); \
                        statement;                                               \
                      }),                                                        \
                      {"core_test.cpp:" + std::to_string(__LINE__) + ":", __VA_ARGS__}))

GlobalTensor<float> global(float* data, std::uint64_t size) {
  GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(data, size);
  return tensor;
}

GlobalTensor<float> global(float* data) {
  GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}

using queue = TQue<TPosition::VECIN, 1>;

queue make_queue(TPipe& pipe, std::uint8_t buffers) {
  queue made;
  pipe.InitBuffer(made, buffers, 64);
  return made;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(cores)

BOOST_AUTO_TEST_CASE(alignment_and_bounds) {
  ULPGATE_EXPECT_FAULT(Exp(x[4], x[128], 8), "Exp", "dst must be aligned to 32 bytes");
  ULPGATE_EXPECT_FAULT(Add(x, x, x[129], 8), "Add", "src1 must be aligned");
  ULPGATE_EXPECT_FAULT(Exp(x, x, 257), "dst is out of bounds", "1028 bytes");
  ULPGATE_EXPECT_FAULT(Exp(x, x, -1), "must not be negative");
  ULPGATE_EXPECT_FAULT(Exp(x, x[128], 64, 1, {1, 3, 8, 8}), "src is out of bounds");
  ULPGATE_EXPECT_FAULT(Exp(x, x, 1, 2, {1, 1, 32, 32}), "dst is out of bounds");
  ULPGATE_EXPECT_FAULT(Exp(x, x[64], 64, 1, {0, 1, 8, 8}), "block stride of 0");
  ULPGATE_EXPECT_FAULT(Exp(x, LocalTensor<float>(), 8), "src is not a tensor");
  ULPGATE_EXPECT_FAULT(x.GetValue(256), "GetValue", "out of bounds");
  ULPGATE_EXPECT_FAULT(x.SetValue(-1, 0), "SetValue", "out of bounds");
  ULPGATE_EXPECT_FAULT(x[257], "out of bounds");
  ULPGATE_EXPECT_FAULT(x[8].SetSize(249), "SetSize");
  ULPGATE_EXPECT_FAULT(WholeReduceSum(x[255], x, 64, 2, 1, 1, 8), "WholeReduceSum", "dst is out of bounds");
  ULPGATE_EXPECT_FAULT(Cast(x.ReinterpretCast<bfloat16_t>(), x[128], RoundMode::CAST_NONE, 8), "CAST_NONE",
                       "f32 to bf16");
  ULPGATE_EXPECT_FAULT(ASSERT(x.GetSize() == 1), "x.GetSize() == 1 is false");
  BOOST_TEST(fault_of([](TPipe& pipe) {
               const auto x = fresh<float>(pipe, 72);
               Exp(x, x, 8, 2, {});
             }) == "");
}

BOOST_AUTO_TEST_CASE(overlap) {
  ULPGATE_EXPECT_FAULT(Exp(x[8], x, 64), "overlap in part");
  ULPGATE_EXPECT_FAULT(Exp(x, x[8], 64), "overlap in part");
  ULPGATE_EXPECT_FAULT(Exp(x[64], x, 128), "overlap", "earlier repeat");
  ULPGATE_EXPECT_FAULT(Exp(x, x, 64, 2, {1, 1, 0, 0}), "overlap", "earlier repeat");
  ULPGATE_EXPECT_FAULT(Cast(x, x.ReinterpretCast<half>(), RoundMode::CAST_NONE, 64), "Cast", "overlap");
  ULPGATE_EXPECT_FAULT(DataCopy(x[8], x, 16), "DataCopy", "overlap");
  on_core([](TPipe& pipe) {
    const auto x = filled<float>(pipe, 256, 1);
    Add(x, x[64], x, 64, 3, {1, 1, 1, 0, 8, 0});  // The documented way to accumulate.
    BOOST_TEST(x(63) == 4.0F);
    Adds(x, x[64], 1.0F, 192);  // Each repeat reads ahead of what has been written.
    BOOST_TEST((x(0) == 2 && x(191) == 2 && x(192) == 1));
    const auto narrow = x.ReinterpretCast<half>();
    Cast(narrow, x, RoundMode::CAST_NONE, 256);
    BOOST_TEST((narrow(191) == 2 && narrow(255) == 1));
  });
}

BOOST_AUTO_TEST_CASE(global_memory) {
  const global_buffer<float> padded(13);
  std::vector<float> bare(64);
  ULPGATE_EXPECT_FAULT(DataCopy(x, global(bare.data()), 13), "DataCopy", "aligned to 32 bytes");
  ULPGATE_EXPECT_FAULT(DataCopy(x, global(bare.data(), 13), 16), "src is out of bounds", "12 bytes past");
  ULPGATE_EXPECT_FAULT(DataCopy(global(padded.data()), x, 32), "dst is out of bounds", "32 bytes past");
  ULPGATE_EXPECT_FAULT(DataCopy(global(padded.data(), 1000), x, 32), "dst is out of bounds");
  ULPGATE_EXPECT_FAULT(DataCopy(global(padded.data() + 4096, 8), x, 8), "dst is out of bounds");
  ULPGATE_EXPECT_FAULT(DataCopy(x, global(padded.data())[-8], 8), "32 bytes before");
  ULPGATE_EXPECT_FAULT(DataCopy(x[248], global(bare.data()), 16), "dst is out of bounds");
  ULPGATE_EXPECT_FAULT(DataCopy(x, GlobalTensor<float>(), 8), "SetGlobalBuffer");
  ULPGATE_EXPECT_FAULT(global(bare.data(), 8).GetValue(8), "out of bounds");
  on_core([&](TPipe& pipe) {
    DataCopy(global(padded.data(), 13), filled<float>(pipe, 16, 3), 16);
    DataCopy(global(bare.data())[48], filled<float>(pipe, 16, 4), 16);
  });
  BOOST_TEST((padded[12] == 3 && bare[47] == 0 && bare[63] == 4));
}

BOOST_AUTO_TEST_CASE(buffers_and_queues) {
  TBuf<> buffer;
  queue q;
  LocalTensor<float> t;
  ULPGATE_EXPECT_FAULT(pipe.InitBuffer(buffer, 192 * 1024 - 1023), "InitBuffer", "exhausted");
  ULPGATE_EXPECT_FAULT(pipe.InitBuffer(buffer, 0), "positive");
  ULPGATE_EXPECT_FAULT(pipe.InitBuffer(q, 64, 32), "at most 64");
  ULPGATE_EXPECT_FAULT((pipe.InitBuffer(buffer, 64), buffer.Get<float>(24)), "out of bounds");
  ULPGATE_EXPECT_FAULT(queue().AllocTensor<float>(), "AllocTensor", "InitBuffer");
  ULPGATE_EXPECT_FAULT(make_queue(pipe, 1).DeQue<float>(), "DeQue", "empty");
  ULPGATE_EXPECT_FAULT(make_queue(pipe, 1).EnQue(x), "EnQue", "does not belong");
  const auto one_held = [&](TPipe& pipe, std::uint8_t buffers) {
    q = make_queue(pipe, buffers);
    t = q.AllocTensor<float>();
  };
  ULPGATE_EXPECT_FAULT((one_held(pipe, 1), q.AllocTensor<float>()), "no free buffer");
  ULPGATE_EXPECT_FAULT((one_held(pipe, 1), q.FreeTensor(t), q.FreeTensor(t)), "FreeTensor", "already been freed");
  ULPGATE_EXPECT_FAULT((one_held(pipe, 1), q.EnQue(t), q.FreeTensor(t)), "still in the queue");
  ULPGATE_EXPECT_FAULT((one_held(pipe, 2), q.EnQue(t), q.EnQue(q.AllocTensor<float>())), "depth is 1");
}

BOOST_AUTO_TEST_CASE(the_layout_of_the_unified_buffer) {
  on_core([](TPipe& pipe) {
    const std::uint8_t* base = fresh<std::uint8_t>(pipe, 1).GetPhyAddr();
    TQue<QuePosition::VECOUT, 2> q;
    pipe.InitBuffer(q, 2, 33);
    const auto first = q.AllocTensor<std::uint8_t>();
    const auto second = q.AllocTensor<std::uint8_t>();
    BOOST_TEST((first.GetPhyAddr() == base + 32 && second.GetPhyAddr() == base + 96 && first.GetSize() == 64));
    q.EnQue(second);
    q.EnQue(first);
    BOOST_TEST((q.DeQue<std::uint8_t>().GetPhyAddr() == base + 96));

    LocalTensor<std::uint8_t> stack[2];
    for (auto& tensor : stack) PopStackBuffer<std::uint8_t, TPosition::LCM>(tensor);
    BOOST_TEST((stack[0].GetPhyAddr() == base + 160 && stack[1].GetPhyAddr() == base + 160 &&
                stack[0].GetSize() == 192 * 1024 - 128 - 160));
  });
}

BOOST_AUTO_TEST_CASE(unwritten_memory_is_poison_in_every_launch) {
  for (int turn = 0; turn < 2; ++turn) {
    on_core([](TPipe& pipe) {
      const auto x = fresh<float>(pipe, 64);
      BOOST_TEST((std::isnan(x(63)) && std::isnan(x.ReinterpretCast<half>()(0)) &&
                  std::isnan(x.ReinterpretCast<bfloat16_t>()(5))));
      const auto trait = x.ReinterpretCast<TensorTrait<float>>();
      Duplicate(trait, 4.0F, 64);
      Sqrt(trait, trait, 64);
      BOOST_TEST(x(63) == 2.0F);
    });
  }
}

BOOST_AUTO_TEST_CASE(a_barrier_holds_more_blocks_than_threads) {
  for (const unsigned threads : {1, 2, 64}) {
    std::vector<std::int64_t> values(40);
    std::vector<std::int64_t> seen(40);
    launch(40,
           [&] {
             const std::int64_t block = GetBlockIdx();
             for (int round = 1; round <= 3; ++round) {
               values[block] = block * round;
               SyncAll();
               seen[block] += values[(block + 1) % GetBlockNum()];
               SyncAll();
             }
           },
           {.threads = threads});
    for (std::int64_t block = 0; block < 40; ++block) BOOST_TEST_REQUIRE(seen[block] == 6 * ((block + 1) % 40));
  }
}

BOOST_AUTO_TEST_CASE(failures_do_not_depend_on_the_threads) {
  for (const unsigned threads : {1, 3, 16}) {
    const auto failure = [&](auto kernel) { return failure_of([&] { launch(12, kernel, {.threads = threads}); }); };
    BOOST_TEST(mentions(failure([] { ASSERT(GetBlockIdx() % 5 != 4); }), {"(block 4, architecture 2201)"}));
    BOOST_TEST(mentions(failure([] {
                          if (GetBlockIdx() != 7) SyncAll();
                        }),
                        {"SyncAll", "block 7 ended without reaching"}));
    BOOST_TEST(mentions(failure([] {
                          ASSERT(GetBlockIdx() != 9);
                          SyncAll();
                        }),
                        {"ASSERT", "block 9"}));
  }
}

BOOST_AUTO_TEST_CASE(launch_options_choose_the_chip_and_saturation) {
  const auto overflow = [](const launch_options& options) {
    float result = 0;
    launch(
        1,
        [&] {
          TPipe pipe;
          const auto x = filled<half>(pipe, 16, 12);
          Exp(x, x, 16);
          result = x(0);
        },
        options);
    return result;
  };
  BOOST_TEST(std::isinf(overflow({.chip = "Ascend910B3"})));
  BOOST_TEST(overflow({.saturate = true}) == 65504.0F);
  BOOST_TEST(mentions(failure_of([&] { overflow({.chip = "Ascend310P3"}); }), {"Ascend310P3", "2201"}));
  BOOST_TEST(mentions(failure_of([] { launch(0, [] {}); }), {"blockDim"}));
  BOOST_TEST(mentions(failure_of([] { GetBlockIdx(); }), {"ulpgate::launch"}));
  BOOST_TEST(mentions(failure_of([] { launch_on(3510, 1, [] { const TPipe pipe; }, {}); }),
                      {"compiled for architecture 2201"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
