// For the tests of synchronisation: a core with some memory, and the findings of a launch.
#pragma once

#include "validation/tests/kernel_support.h"

namespace ulpgate::test {
inline namespace ULPGATE_ARCH_NAMESPACE {

constexpr int tile = 64;

struct global_tensors {
  global_buffer<float> x{64 * tile}, y{64 * tile};
  global_buffer<std::int32_t> signals{64 * tile};

  global_tensors() {
    for (std::size_t at = 0; at < x.size(); ++at) x[at] = static_cast<float>(at + 1);
  }
};

struct rig {
  explicit rig(const global_tensors& memory) {
    x.SetGlobalBuffer(memory.x.data());
    y.SetGlobalBuffer(memory.y.data());
    signals.SetGlobalBuffer(memory.signals.data());
    pipe.InitBuffer(in, 1, tile * sizeof(float));
    pipe.InitBuffer(out, 1, tile * sizeof(float));
  }

  TPipe pipe;
  LocalTensor<float> a = fresh<float>(pipe, tile), b = fresh<float>(pipe, tile), c = fresh<float>(pipe, tile);
  LocalTensor<std::int32_t> signal_copy = fresh<std::int32_t>(pipe, tile);
  TQue<TPosition::VECIN, 1> in;
  TQue<TPosition::VECOUT, 1> out;
  GlobalTensor<float> x, y;
  GlobalTensor<std::int32_t> signals;
  const std::int64_t block = GetBlockIdx();
};

template <HardEvent event>
void order(ULPGATE_SITE) {
  const TEventID id = GetTPipePtr()->FetchEventID(event);
  SetFlag<event>(id, site);
  WaitFlag<event>(id, site);
}

struct setting {
  bool auto_sync = true;
  int blocks = 1;
  unsigned threads = 1;
};

inline std::vector<finding> findings_of(const setting& how, const std::function<void(rig&)>& kernel) {
  const global_tensors memory;
  finding_list found;
  launch(how.blocks,
         [&] {
           rig core(memory);
           kernel(core);
         },
         {.threads = how.threads,
          .auto_sync = how.auto_sync,
          .findings = &found,
          .names = {{"y", memory.y.data(), sizeof(float)}}});
  return found.sorted();
}

inline std::string text_of_level(const std::vector<finding>& findings, severity level) {
  std::string text;
  for (const finding& each : findings) text += each.level == level ? text_of(each) + "\n" : "";
  return text;
}

// Without the fix, the kernel has so many errors, with these phrases. With it, it has none.
inline boost::test_tools::assertion_result needs_fix(const setting& how, int errors,
                                                     const std::vector<std::string>& phrases,
                                                     const std::function<void(rig&, bool fixed)>& kernel) {
  const std::vector<finding> faulty = findings_of(how, [&](rig& core) { kernel(core, false); });
  const std::string before = text_of_level(faulty, severity::error);
  const std::string after = text_of_level(findings_of(how, [&](rig& core) { kernel(core, true); }), severity::error);
  boost::test_tools::assertion_result result(after.empty() && mentions(before, phrases) &&
                                             std::ranges::count(faulty, severity::error, &finding::level) == errors);
  result.message() << "\nwithout the fix:\n" << before << "with it:\n" << after;
  return result;
}

constexpr setting automatic{};
constexpr setting by_hand{.auto_sync = false};

}  // namespace ULPGATE_ARCH_NAMESPACE
}  // namespace ulpgate::test
