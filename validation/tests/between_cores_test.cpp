// Races between cores, their signals and their scalar caches. Compiled for 2201.
#include "validation/tests/sync_support.h"

namespace ulpgate::test {
namespace {

using enum HardEvent;

constexpr setting four_blocks{.blocks = 4};

void store(rig& k, std::int64_t at, int count, float value) {
  PipeBarrier<PIPE_ALL>();
  Duplicate(k.a, value, tile);
  order<V_MTE3>();
  DataCopyPad(k.y[at], k.a, DataCopyExtParams(1, count * sizeof(float), 0, 0, 0));
}

void load(rig& k, std::int64_t at) { DataCopy(k.b, k.y[at], 8); }

void clean(const GlobalTensor<float>& line) { DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(line); }

}  // namespace

BOOST_AUTO_TEST_SUITE(between_cores)

BOOST_AUTO_TEST_CASE(rounded_up_zeros_meet_the_neighbours_atomic_sum) {
  BOOST_TEST(needs_fix(four_blocks, 1, {"of y", "updates atomically", "no barrier between", "SyncAll"},
                       [](rig& k, bool fixed) {
                         Duplicate(k.a, 0, tile);
                         order<V_MTE3>();
                         DataCopy(k.y[5 * k.block], k.a, 8);
                         fixed ? SyncAll(k.signals, k.signal_copy) : PipeBarrier<PIPE_ALL>();
                         SetAtomicAdd<float>();
                         DataCopy(k.y[5 * k.block], k.a, 8);
                       }));
}

BOOST_AUTO_TEST_CASE(a_tail_overwrites_the_next_blocks_part) {
  BOOST_TEST(
      needs_fix(four_blocks, 1, {"writes elements 24..31 of y", "in block 1", "3 times"}, [](rig& k, bool fixed) {
        Duplicate(k.a, k.block, tile);
        order<V_MTE3>();
        DataCopy(k.y[24 * k.block], k.a, 16);
        DataCopy(k.y[24 * k.block + 16], k.a, fixed ? 8 : 16);
      }));
}

BOOST_AUTO_TEST_CASE(equal_values_and_a_rounded_up_read_are_no_errors) {
  BOOST_TEST((findings_of(four_blocks, [](rig& k) { store(k, 0, 8, 7); }).at(0).level == severity::note));
  BOOST_TEST((findings_of(four_blocks, [](rig& k) { k.y.SetValue(3, 7); }).at(0).level == severity::note));
  const std::vector<finding> in_place = findings_of(four_blocks, [](rig& k) {
    load(k, 5 * k.block);
    store(k, 5 * k.block, 5, 1);
  });
  BOOST_TEST((in_place.size() == 1 && in_place[0].level == severity::warning));
}

BOOST_AUTO_TEST_CASE(the_findings_do_not_depend_on_who_runs_first) {
  for (const int writer : {0, 3}) {
    const auto kernel = [&](rig& k) {
      // The writer's last value is the others' too.
      if (k.block == writer) store(k, 0, 8, 1);
      store(k, 0, 8, 2);
      k.block == writer ? store(k, 64, 8, 1) : load(k, 64);
    };
    const std::vector<finding> in_order = findings_of(four_blocks, kernel);
    BOOST_TEST(mentions(text_of_level(in_order, severity::error), {"reads elements 64..71", "writes elements 0..7"}));
    for (int run = 0; run < 20; ++run)
      BOOST_TEST(text_of_level(findings_of({.blocks = 4, .threads = 4}, kernel), severity::error) ==
                 text_of_level(in_order, severity::error));
  }
}

BOOST_AUTO_TEST_CASE(a_barrier_orders_only_those_that_reach_it) {
  for (const int reader : {0, 1}) {
    BOOST_TEST(findings_of(four_blocks, [&](rig& k) {
                 if (k.block == 1 || k.block == 3) store(k, 8 * k.block, 8, 1);
                 if (k.block >= 2) return;
                 SyncAll(k.signals, k.signal_copy, 2);
                 if (k.block == 0) load(k, reader == 0 ? 8 : 24);
               }).size() == reader);
  }
}

BOOST_AUTO_TEST_CASE(scalar_stores_are_written_back_in_whole_lines) {
  BOOST_TEST(needs_fix(four_blocks, 1, {"shared_cache_line", "elements 0..15 of y"}, [](rig& k, bool fixed) {
    k.y.SetValue(k.block * (fixed ? 16 : 1), 1);
    clean(k.y[k.block * (fixed ? 16 : 1)]);
  }));
  BOOST_TEST(needs_fix(four_blocks, 1, {"shared_cache_line", "operator()"}, [](rig& k, bool fixed) {
    if (k.block != 0) store(k, k.block, 1, 1);
    if (k.block == 0) fixed ? store(k, 0, 1, 5) : void(k.y(0) = 5);
  }));
}

BOOST_AUTO_TEST_CASE(a_barrier_does_not_touch_the_scalar_cache) {
  BOOST_TEST(needs_fix(four_blocks, 1, {"dirty_cache", "DataCacheCleanAndInvalid"}, [](rig& k, bool fixed) {
    if (k.block == 1) k.y.SetValue(0, 1);
    if (fixed) clean(k.y);
    SyncAll();
    if (k.block == 0) load(k, 0);
  }));
  BOOST_TEST(needs_fix(four_blocks, 1, {"stale_cache", "GetValue reads element 9 of y"}, [](rig& k, bool fixed) {
    k.block == 1 ? store(k, 8, 8, 1) : void(k.y.GetValue(0));
    SyncAll();
    if (fixed) clean(k.y);
    k.y.GetValue(9);
  }));
}

BOOST_AUTO_TEST_CASE(a_cores_own_copies_bypass_its_cache) {
  BOOST_TEST(needs_fix(automatic, 1, {"dirty_cache"}, [](rig& k, bool fixed) {
    k.y.SetValue(1, 1);
    if (fixed) clean(k.y);
    load(k, 0);
  }));
  BOOST_TEST(needs_fix(automatic, 1, {"stale_cache"}, [](rig& k, bool fixed) {
    k.y.GetValue(15);
    store(k, 0, 8, 1);
    if (fixed) clean(k.y);
    k.y.GetValue(0);
  }));
}

BOOST_AUTO_TEST_CASE(a_signal_orders_its_setter_before_its_waiter) {
  // Each block waits for a higher one, which has not started yet. Block 0 reads what block 3 wrote.
  BOOST_TEST(needs_fix(four_blocks, 1, {"core_race"}, [](rig& k, bool fixed) {
    const auto block = static_cast<std::int32_t>(k.block);
    if (block == 3) store(k, 0, 8, 7);
    if (block != 3 && (fixed || block != 1)) IBWait(k.signals, k.signal_copy, block + 1, 0);
    if (block != 0) IBSet(k.signals, k.signal_copy, block, 0);
    if (block != 0) return;
    load(k, 0);
    if (fixed) BOOST_TEST(k.b.GetValue(0) == 7);
  }));
}

BOOST_AUTO_TEST_CASE(a_cross_core_flag_publishes_only_its_pipe) {
  BOOST_TEST(needs_fix(four_blocks, 1, {"core_race"}, [](rig& k, bool fixed) {
    for (int round = 0; round < 40; ++round) {
      store(k, 32 * round + 8 * k.block, 8, static_cast<float>(round));
      fixed ? CrossCoreSetFlag<0, PIPE_MTE3>(2) : CrossCoreSetFlag<0, PIPE_V>(2);
      CrossCoreWaitFlag(2);
      load(k, 32 * round + 8 * (3 - k.block));
    }
  }));
  BOOST_TEST(needs_fix(four_blocks, 1, {"core_race"}, [](rig& k, bool fixed) {
    store(k, 8 * k.block, 8, 1);
    CrossCoreSetFlag<1, PIPE_MTE3>(2);
    CrossCoreWaitFlag(2);
    load(k, 8 * (k.block ^ (fixed ? 1 : 2)));
  }));
}

BOOST_AUTO_TEST_CASE(a_signal_that_never_comes_is_a_fault_and_not_a_hang) {
  const auto failure = [](const std::function<void(rig&)>& kernel) {
    return failure_of([&] { findings_of({.blocks = 4, .threads = 2}, kernel); });
  };
  BOOST_TEST(mentions(failure([](rig& k) { IBWait(k.signals, k.signal_copy, 2, 1); }),
                      {"no IBSet will set event 1 of block 2", "(block 0"}));
  BOOST_TEST(mentions(failure([](rig& k) {
                        if (k.block != 2) CrossCoreSetFlag<0, PIPE_MTE3>(5);
                        k.block != 2 ? CrossCoreWaitFlag(5) : SyncAll();
                      }),
                      {"block 2 will not set flag 5"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
