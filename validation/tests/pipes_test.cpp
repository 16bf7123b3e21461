// Synchronisation within a core. The first cases are the patterns of fixes that real operators needed.
// Compiled for 2201, whose queues use flags, and for 3510, whose queues use mutexes.
#include <malloc.h>

#include "validation/sweep/random.h"
#include "validation/tests/sync_support.h"

namespace ulpgate::test {
namespace {

using enum HardEvent;

constexpr bool vector_calls_overlap = __NPU_ARCH__ == 2201;

std::string warnings_of(const setting& how, const std::function<void(rig&)>& kernel) {
  const std::vector<finding> found = findings_of(how, kernel);
  BOOST_TEST(text_of_level(found, severity::error) == "");
  return text_of_level(found, severity::warning);
}

}  // namespace

ULPGATE_ARCH_SUITE(pipes)

BOOST_AUTO_TEST_CASE(a_flag_that_names_the_wrong_pipe) {
  BOOST_TEST(needs_fix(automatic, 1,
                       {"DataCopy (MTE3) reads bytes 0..255 of the buffer from", "Muls (V) at pipes_test.cpp",
                        "may still be writing", "HardEvent::V_MTE3"},
                       [](rig& k, bool fixed) {
                         DataCopy(k.a, k.x, tile);
                         fixed ? order<MTE2_V>() : order<MTE2_S>();
                         Muls(k.a, k.a, k.a.GetValue(0), tile);
                         fixed ? order<V_MTE3>() : order<S_MTE3>();
                         DataCopy(k.y, k.a, tile);
                       }));
}

BOOST_AUTO_TEST_CASE(queues_that_are_used_against_their_direction) {
  BOOST_TEST(
      needs_fix(automatic, 1, {"V_MTE3", "its queue orders only MTE2 and V", "TQue<VECOUT>"}, [](rig& k, bool fixed) {
        const auto ones = k.in.AllocTensor<float>();
        Duplicate(ones, 1, tile);
        if (fixed) order<V_MTE3>();
        DataCopy(k.y, ones, tile);
      }));
  const auto load_through = [](auto& queue, rig& k) {
    const auto old = queue.template AllocTensor<float>();
    DataCopy(old, k.y, tile);
    queue.EnQue(old);
    return queue.template DeQue<float>();
  };
  BOOST_TEST(needs_fix(automatic, 1, {"Sub (V) reads", "MTE2_V", "TQue<VECIN>"}, [&](rig& k, bool fixed) {
    Sub(k.a, fixed ? load_through(k.in, k) : load_through(k.out, k), k.b, tile);
  }));
  BOOST_TEST(needs_fix(automatic, 1, {"writes elements 0..63 of y", "may still be reading", "MTE2_MTE3"},
                       [&](rig& k, bool fixed) {
                         load_through(k.in, k);
                         if (fixed) order<MTE2_MTE3>();
                         DataCopy(k.y, k.b, tile);
                       }));
}

BOOST_AUTO_TEST_CASE(the_next_tile_overwrites_what_is_still_leaving) {
  BOOST_TEST(needs_fix(automatic, 1, {"Duplicate (V) writes", "MTE3_V", "3 times"}, [](rig& k, bool fixed) {
    for (int at = 0; at < 4 * tile; at += tile) {
      DataCopy(k.a, k.x[at], tile);
      SetFlag<MTE2_V>(0);
      Duplicate(k.b, 1, tile);
      WaitFlag<MTE2_V>(0);
      Sub(k.b, k.a, k.b, tile);
      order<V_MTE3>();
      DataCopy(k.y[at], k.b, tile);
      if (fixed) order<MTE3_V>();
      order<MTE3_MTE2>();
    }
  }));
}

BOOST_AUTO_TEST_CASE(a_barrier_holds_back_only_its_own_pipe) {
  BOOST_TEST(needs_fix(automatic, 1, {"DataCopy (MTE2) writes", "MTE3_MTE2"}, [](rig& k, bool fixed) {
    for (int at = 0; at < 2 * tile; at += tile) {
      const auto values = k.out.AllocTensor<float>();
      DataCopy(values, k.x[at], tile);
      order<MTE2_V>();
      k.out.EnQue(values);
      SetAtomicAdd<float>();
      DataCopy(k.y, k.out.DeQue<float>(), tile);
      SetAtomicNone();
      fixed ? order<MTE3_S>() : PipeBarrier<PIPE_MTE3>();
      k.out.FreeTensor(values);
    }
  }));
}

BOOST_AUTO_TEST_CASE(an_input_queue_does_not_wait_for_a_copy_out) {
  for (const bool atomic : {false, true}) {
    BOOST_TEST(needs_fix(by_hand, 1, {"MTE3_MTE2", "TQueBind<VECIN, VECOUT>"}, [atomic](rig& k, bool fixed) {
      for (int at = 0; at < 3 * tile; at += tile) {
        const auto values = k.in.AllocTensor<float>();
        if (fixed && atomic) order<MTE3_MTE2>();
        DataCopy(values, k.x[at], tile);
        k.in.EnQue(values);
        k.in.DeQue<float>();
        atomic ? order<MTE2_S>() : order<MTE2_MTE3>();
        if (atomic) SetAtomicAdd<float>();
        DataCopy(k.y[atomic ? 0 : at], values, tile);
        if (fixed && !atomic) order<MTE3_MTE2>();
        k.in.FreeTensor(values);
      }
    }));
  }
}

BOOST_AUTO_TEST_CASE(only_alloc_tensor_waits_for_the_last_copy) {
  BOOST_TEST(needs_fix(by_hand, 1, {"Duplicate (V) writes", "MTE3_V"}, [](rig& k, bool fixed) {
    const auto values = k.out.AllocTensor<float>();
    for (int at = 0; at < 3 * tile; at += tile) {
      if (fixed) order<MTE3_V>();
      Duplicate(values, at, tile);
      k.out.EnQue(values);
      DataCopy(k.y[at], k.out.DeQue<float>(), tile);
    }
  }));
}

BOOST_AUTO_TEST_CASE(vector_work_after_an_outputs_de_que) {
  BOOST_TEST(needs_fix(by_hand, 1, {"Muls (V)", "V_MTE3"}, [](rig& k, bool fixed) {
    k.out.EnQue(k.out.AllocTensor<float>());
    const auto values = k.out.DeQue<float>();
    Muls(values, values, 2, tile);
    if (fixed) order<V_MTE3>();
    DataCopy(k.y, values, tile);
    k.out.FreeTensor(values);
  }));
}

BOOST_AUTO_TEST_CASE(two_fills_share_the_stack) {
  BOOST_TEST(
      needs_fix(by_hand, 1, {"InitGlobalMemory (V) writes", "of the unified buffer", "MTE3_V"}, [](rig& k, bool fixed) {
        InitGlobalMemory(k.y, tile, 0.0F);
        if (fixed) order<MTE3_V>();
        InitGlobalMemory(k.y[tile], tile, -1.0F);
      }));
}

BOOST_AUTO_TEST_CASE(vector_calls_need_barriers_where_neither_chip_nor_compiler_orders_them) {
  const auto select = [](rig& k, bool fixed) {
    const auto bits = k.b.ReinterpretCast<std::uint32_t>();
    std::uint64_t kept = 0;
    Duplicate(k.a, 0, tile);
    if (fixed) PipeBarrier<PIPE_V>();
    Cast(k.a, k.c.ReinterpretCast<half>(), RoundMode::CAST_NONE, tile);
    PipeBarrier<PIPE_V>();
    CompareScalar(bits, k.a, 1, CMPMODE::EQ, tile);
    if (fixed) PipeBarrier<PIPE_V>();
    GatherMask(k.a, k.c, bits, false, 0, {1, 1, 8, 8}, kept);
  };
  BOOST_TEST(
      needs_fix(by_hand, vector_calls_overlap ? 2 : 0, {vector_calls_overlap ? "PipeBarrier<PIPE_V>" : ""}, select));
  BOOST_TEST(needs_fix(automatic, 0, {}, select));

  // Whether a read can outlast a later write is not published.
  for (const bool fixed : {false, true}) {
    const std::string warnings = warnings_of(by_hand, [&](rig& k) {
      Min(k.a, k.a, k.b, tile);
      if (fixed) PipeBarrier<PIPE_V>();
      Adds(k.b, k.c, 1, tile);
    });
    BOOST_TEST(warnings.empty() == (fixed || !vector_calls_overlap));
  }
}

BOOST_AUTO_TEST_CASE(scalar_accesses_need_flags_unless_the_compiler_adds_them) {
  const auto accumulate = [](rig& k, bool fixed) {
    Duplicate(k.a, 0, tile);
    if (fixed) order<V_S>();
    for (int at = 0; at < 8; ++at) k.a.SetValue(at, k.a.GetValue(at) + 1);
    if (fixed) order<S_V>();
    Abs(k.b, k.a, tile);
  };
  const auto count = [](rig& k, bool fixed) {
    Compare(k.a.ReinterpretCast<std::uint8_t>(), k.b, k.c, CMPMODE::EQ, tile);
    if (fixed) order<V_S>();
    BOOST_TEST(k.a.ReinterpretCast<std::uint64_t>()(0) == 0);
  };
  const auto mark = [](rig& k, bool fixed) {
    const auto target = k.in.AllocTensor<float>();
    const auto marks = k.out.AllocTensor<float>();
    DataCopy(target, k.x, tile);
    k.in.EnQue(target);
    k.in.DeQue<float>();
    if (fixed) order<MTE2_S>();
    marks(static_cast<int>(target.GetValue(0))) = 1;
    if (fixed) order<S_MTE3>();
    k.out.EnQue(marks);
    DataCopy(k.y, k.out.DeQue<float>(), tile);
  };
  BOOST_TEST(
      needs_fix(by_hand, 2, {"HardEvent::V_S", "HardEvent::S_V", "automatic synchronisation is off"}, accumulate));
  BOOST_TEST(needs_fix(by_hand, 1, {"operator() (S) reads bytes 0..7"}, count));
  BOOST_TEST(needs_fix(by_hand, 2, {"MTE2_S", "S_MTE3", "operator() (S) at"}, mark));
  for (const auto& kernel : {+accumulate, +count, +mark}) BOOST_TEST(needs_fix(automatic, 0, {}, kernel));
}

BOOST_AUTO_TEST_CASE(a_wait_with_no_set_is_a_fault) {
  BOOST_TEST(needs_fix(by_hand, 1, {"flag 0 of MTE3_MTE2", "would hang"}, [](rig& k, bool fixed) {
    for (int at = 0; at < 3; ++at) {
      if (!fixed && at >= 2) WaitFlag<MTE3_MTE2>(at % 2);
      DataCopy(k.a[at % 2 * 32], k.x, 32);
      order<MTE2_MTE3>();
      DataCopy(k.y[at * 32], k.a[at % 2 * 32], 32);
      if (fixed) order<MTE3_MTE2>();
    }
  }));
  BOOST_TEST(needs_fix(automatic, 1, {"SetFlag<AscendC::HardEvent::V_MTE2>(1)", "2 times"}, [](rig&, bool fixed) {
    for (int at = 0; at < 3; ++at) {
      if (at > 0) WaitFlag<V_MTE2>(1);
      if (at != 2 && fixed) SetFlag<V_MTE2>(1);
    }
  }));
}

BOOST_AUTO_TEST_CASE(launch_throws_errors_and_not_warnings) {
  const global_tensors memory;
  const auto run = [&](bool flag, const launch_options& options) {
    return failure_of([&] {
      launch(
          1,
          [&] {
            rig k(memory);
            DataCopy(k.a, k.x, tile);
            if (flag) order<MTE2_V>();
            Abs(k.b, k.a, tile);
            SetFlag<V_S>(3);
          },
          options);
    });
  };
  BOOST_TEST(mentions(run(false, {}), {"pipes_test.cpp:", "Abs (V) reads", "DataCopy (MTE2)", "add before line"}));
  BOOST_TEST(run(true, {}) == "");
  BOOST_TEST(run(false, {.check_synchronisation = false}) == "");
}

BOOST_AUTO_TEST_CASE(doubtful_uses_are_warnings) {
  BOOST_TEST(mentions(warnings_of(automatic,
                                  [](rig&) {
                                    for (int twice = 0; twice < 2; ++twice) SetFlag<V_S>(0);
                                    WaitFlag<V_S>(0);
                                  }),
                      {"has set already", "never waited for"}));
  BOOST_TEST(mentions(warnings_of(automatic,
                                  [](rig& k) {
                                    const auto values = k.in.AllocTensor<float>();
                                    k.in.FreeTensor(values);
                                    Abs(k.a, values, tile);
                                  }),
                      {"freed before"}));

  const global_tensors memory;
  for (const bool waits : {false, true}) {
    finding_list found;
    launch(1,
           [&] {
             GlobalTensor<float> y;
             y.SetGlobalBuffer(memory.y.data());
             DataCopy(y, LocalTensor<float>(TPosition::VECOUT, 0, tile), tile);
             if (waits) PipeBarrier<PIPE_ALL>();
           },
           {.findings = &found});
    BOOST_TEST(found.sorted().size() == (waits ? 0 : 1));
  }
}

// Enough calls that the checker drops those that repeat.
BOOST_AUTO_TEST_CASE(a_copy_races_with_masked_writes_only_if_one_has_a_lane_in_its_block) {
  random_stream random(5);
  for (int turn = 0; turn < 200; ++turn) {
    std::array<std::uint64_t, 3> masks{};
    for (std::uint64_t& mask : masks) mask = 1ULL << random.below(56) | 1ULL << random.below(56) | 1ULL << 63;
    const std::uint64_t block = random.below(7);
    const auto found = findings_of(automatic, [&](rig& k) {
      for (std::size_t call = 0; call < 100; ++call) {
        const std::uint64_t mask[] = {masks[call == 0 ? 0 : 1 + call % 2], 0};
        Duplicate(k.a, 1, mask, 1, 1, 8);
      }
      DataCopy(k.y, k.a[8 * block], 8);
    });
    BOOST_TEST(found.size() == (((masks[0] | masks[1] | masks[2]) >> (8 * block) & 0xff) != 0 ? 1 : 0));
  }
}

BOOST_AUTO_TEST_CASE(only_the_exact_bytes_race) {
  const auto errors_with = [](std::uint64_t first_mask, std::uint64_t second_mask) {
    return findings_of(by_hand,
                       [&](rig& k) {
                         const std::uint64_t mask[] = {first_mask, 0};
                         Duplicate(k.a, 1, mask, 1, 1, 8);
                         for (int lane = 0; lane < tile; ++lane) {
                           if ((second_mask >> lane & 1) != 0) k.a.SetValue(lane, 2);
                         }
                       })
        .size();
  };
  BOOST_TEST(errors_with(0x5555'5555'5555'5555, 0xaaaa'aaaa'aaaa'aaaa) == 0);
  BOOST_TEST(errors_with(0x5555'5555'5555'5555, 1ULL << 62) == 1);
  for (const int start : {0, 8}) {
    BOOST_TEST(findings_of(automatic, [&](rig& k) {
                 DataCopy(k.a, k.x, DataCopyParams{4, 1, 0, 1});
                 Abs(k.b, k.a[start], 32, 1, {1, 2, 8, 8});
               }).size() == (start == 0 ? 1 : 0));
  }
}

BOOST_AUTO_TEST_CASE(copies_on_one_pipe_may_overlap_only_with_equal_bytes) {
  const auto level_with = [](int source) {
    return findings_of(automatic,
                       [&](rig& k) {
                         DataCopy(k.a, k.x, tile);
                         order<MTE2_MTE3>();
                         DataCopy(k.y, k.a, 16);
                         DataCopy(k.y[8], k.a[source], 16);
                       })
        .at(0)
        .level;
  };
  BOOST_TEST((level_with(8) == severity::note));
  BOOST_TEST((level_with(16) == severity::error));
}

BOOST_AUTO_TEST_CASE(what_orders_pipes_without_a_flag_of_the_kernels) {
  const auto findings_after = [](const std::function<void(rig&)>& step) {
    return findings_of(by_hand,
                       [&](rig& k) {
                         Duplicate(k.a, 1, tile);
                         PipeBarrier<PIPE_V>();
                         step(k);
                         DataCopy(k.y, k.a, tile);
                       })
        .size();
  };
  BOOST_TEST(findings_after([](rig&) {}) == 1);
  BOOST_TEST(findings_after([](rig& k) { Tanh(k.b, k.a, tile); }) == 1);
  BOOST_TEST(findings_after([](rig& k) { ReduceSum(k.b, k.a, k.c, tile); }) == 0);
  BOOST_TEST(findings_after([](rig&) { SyncAll(); }) == 0);
  BOOST_TEST(findings_after([](rig& k) { k.pipe.Destroy(); }) == 0);
  BOOST_TEST(findings_after([](rig& k) { k.pipe.Reset(); }) == (has_mutexes ? 0 : 1));
  BOOST_TEST(findings_after([](rig& k) {
               TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> both;
               k.pipe.InitBuffer(both, 1, 32);
               both.EnQue<TPosition::VECOUT, TPosition::GM>(both.AllocTensor<float>());
               both.DeQue<TPosition::VECOUT, TPosition::GM, float>();
             }) == 0);
  BOOST_TEST(findings_after([](rig&) {
               const MutexID id = AllocMutexID();
               Mutex::Lock<PIPE_V>(id);
               Mutex::Unlock<PIPE_V>(id);
               Mutex::Lock<PIPE_MTE3>(id);
               Mutex::Unlock<PIPE_MTE3>(id);
             }) == (has_mutexes ? 0 : 1));
  const auto nested = [](rig&) {
    Mutex::Lock<PIPE_V>(9);
    Mutex::Lock<PIPE_MTE2>(9);
    Mutex::Unlock<PIPE_V>(9);
  };
  BOOST_TEST(findings_of(by_hand, nested).size() == (has_mutexes ? 2 : 0));
}

BOOST_AUTO_TEST_CASE(a_queue_of_depth_0_orders_both_ways) {
  BOOST_TEST(findings_of(by_hand, [](rig& k) {
               TQue<TPosition::VECIN, 0> queue;
               k.pipe.InitBuffer(queue, 2, tile * sizeof(float));
               for (int at = 0; at < 5 * tile; at += tile) {
                 LocalTensor<float> values;
                 queue.AllocTensor(values);
                 DataCopy(values, k.x[at], tile);
                 queue.EnQue(values);
                 queue.DeQue(values);
                 Abs(values, values, tile);
                 queue.FreeTensor(values);
               }
             }).empty());
}

BOOST_AUTO_TEST_CASE(memory_does_not_grow_with_the_calls) {
  constexpr int tiles = 40000;
  const global_buffer<float> memory(8 * tiles);
  std::size_t in_use[2] = {};
  launch(2,
         [&] {
           if (GetBlockIdx() != 0) return;
           TPipe pipe;
           TQue<TPosition::VECIN, 1> queue;
           pipe.InitBuffer(queue, 2, 32);
           GlobalTensor<float> x;
           x.SetGlobalBuffer(memory.data());
           for (int at = 0; at < tiles; ++at) {
             const auto values = queue.AllocTensor<float>();
             DataCopy(values, x[8 * at], 8);
             queue.EnQue(values);
             Abs(values, queue.DeQue<float>(), 8);
             queue.FreeTensor(values);
             if (at == 1000 || at + 1 == tiles) in_use[at != 1000] = mallinfo2().uordblks;
           }
         },
         {.threads = 1, .auto_sync = false});
  BOOST_TEST(in_use[1] < in_use[0] + tiles);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
