// The Ascend C API with its checks on, against the bare lanes, the C library and plain loops.
#include <benchmark/benchmark.h>

#include <cmath>
#include <memory>

#include "impl/lanes/instruction.h"
#include "impl/ops/lerp_kernel.h"
#include "ulpgate/launch.h"
#include "validation/bench/bench.h"
#include "validation/sweep/random.h"

namespace ulpgate::bench {
namespace {

constexpr int tile = 8192;
constexpr int calls = 2000;  // Per launch, so that the launch does not count.

// call(dst, a, b) runs on tensors of everyday positive values.
template <class T, class Call>
void add_call(const std::string& name, int elements, Call call) {
  add(name, std::uint64_t{calls} * elements, [call] {
    launch(1, [&] {
      AscendC::TPipe pipe;
      AscendC::TBuf<> buffer;
      pipe.InitBuffer(buffer, 3 * tile * sizeof(T));
      const auto all = buffer.Get<T>();
      static const std::vector<T> values = [] {
        std::vector<T> drawn(3 * tile);
        random_stream random(6);
        for (T& value : drawn) value = static_cast<T>(random.uniform(0.01, 10));
        return drawn;
      }();
      std::copy(values.begin(), values.end(), all.GetPhyAddr());
      for (int turn = 0; turn < calls; ++turn) call(all, all[tile], all[2 * tile]);
    });
  });
}

template <class T, class Call>
void add_against_lanes(const std::string& name, opcode code, int count, Call call) {
  const std::string group = "checks/" + name + "_" + name_of(dtype_of<T>()) + "_" + std::to_string(count);
  add_call<T>(group + "/yardstick", count, [=](const auto& y, const auto& a, const auto& b) {
    run_lanes({code, dtype_of<T>(), dtype_of<T>()}, y.GetPhyAddr(), {{{a.GetPhyAddr()}, {b.GetPhyAddr()}}}, count);
  });
  add_call<T>(group + "/api", count, [=](const auto& y, const auto& a, const auto& b) { call(y, a, b, count); });
}

template <class Call>
void add_against_libm(const std::string& name, float (*function)(float), Call call) {
  add_call<float>("libm/" + name + "/yardstick", tile, [function](const auto& y, const auto& a, const auto&) {
    std::transform(a.GetPhyAddr(), a.GetPhyAddr() + tile, y.GetPhyAddr(), function);
  });
  add_call<float>("libm/" + name + "/f32", tile, call);
  add_call<half>("libm/" + name + "/f16", tile, call);
}

void add_level0() {
  const auto add_form = [](const std::string& name, int elements, auto mask, AscendC::BinaryRepeatParams strides) {
    add_call<float>("level0/add/" + name, elements,
                    [=](const auto& y, const auto& a, const auto& b) { AscendC::Add(y, a, b, mask, 64, strides); });
  };
  static constexpr std::uint64_t alternate[] = {0x5555555555555555, 0};
  add_call<float>("level0/add/yardstick", 4096,
                  [](const auto& y, const auto& a, const auto& b) { AscendC::Add(y, a, b, 4096); });
  add_form("full", 4096, 64, {});
  add_form("partial", 64 * 50, 50, {});
  add_form("alternate", 2048, &alternate[0], {});
  add_form("strided", 4096, 64, {2, 2, 2, 16, 16, 16});
  add_call<float>("level0/add/reduce_sum", 4096,
                  [](const auto& y, const auto& a, const auto& b) { AscendC::ReduceSum(y, a, b, 4096); });
}

void add_lerp() {
  static constexpr std::size_t count = std::size_t{1} << 24;
  const auto tensors = [] {
    static const auto made = [] {
      std::vector<global_buffer<float>> all;
      random_stream random(7);
      while (all.size() < 4)
        std::ranges::generate(all.emplace_back(count), [&] { return static_cast<float>(random.uniform()); });
      return all;
    }();
    return made.data();
  };
  add("lerp/f32_16M/yardstick", count, [=] {
    const float* start = tensors()[0].data();
    const float* end = tensors()[1].data();
    const float* weight = tensors()[2].data();
    float* result = tensors()[3].data();
    for (std::size_t at = 0; at < count; ++at) result[at] = weight[at] * (end[at] - start[at]) + start[at];
    benchmark::ClobberMemory();
  });
  add("lerp/f32_16M/launch", count, [=] {
    const global_buffer<float>* t = tensors();
    const lerp_tiling tiling = tile_lerp(count, sizeof(float), 40, target.tiling_ub_bytes);
    launch(40,
           [&] {
             lerp_kernel<float, false>(t[0].address(), t[1].address(), t[2].address(), t[3].address(), tiling).run();
           },
           {.threads = 1});
  });
}

}  // namespace

void add_models() {
  const auto sum = [](const auto& y, const auto& a, const auto& b, int count) { AscendC::Add(y, a, b, count); };
  add_against_lanes<float>("add", opcode::add, tile, sum);
  add_against_lanes<half>("add", opcode::add, tile, sum);
  add_against_lanes<float>("add", opcode::add, 64, sum);
  add_against_lanes<half>("abs", opcode::abs, tile,
                          [](const auto& y, const auto& a, const auto&, int count) { AscendC::Abs(y, a, count); });
  add_against_lanes<float>("exp", opcode::exp, tile,
                           [](const auto& y, const auto& a, const auto&, int count) { AscendC::Exp(y, a, count); });
  add_against_libm("exp", expf, [](const auto& y, const auto& a, const auto&) { AscendC::Exp(y, a, tile); });
  add_against_libm("ln", logf, [](const auto& y, const auto& a, const auto&) { AscendC::Ln(y, a, tile); });
  add_level0();
  add_lerp();
}

}  // namespace ulpgate::bench
