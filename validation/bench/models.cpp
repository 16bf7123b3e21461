// The Ascend C API with its checks of each call. Built once for each of two architectures.
#include <algorithm>

#include "impl/lanes/run_lanes.h"
#include "ulpgate/launch.h"
#include "validation/bench/bench.h"
#include "validation/suite/lerp_kernel.h"

namespace ulpgate::bench {
namespace {

template <class T>
struct tensors {
  AscendC::LocalTensor<T> y, a, b;
  AscendC::LocalTensor<float> wide, spare;
  AscendC::LocalTensor<std::uint8_t> scratch;
};

template <class T>
position model_cell(const std::string& op) {
  return {"Model", op + " " + name_of(dtype_of<T>()), std::to_string(target.id)};
}

enum class races : std::uint8_t { ignored, checked };

launch_options options_for(races looked_for) { return {.check_synchronisation = looked_for == races::checked}; }

// call(tensors) handles this many elements.
template <class T, class Call>
void add_call(const position& where, int elements, Call call, races looked_for = races::ignored) {
  add(where, [=] {
    double seconds = 0;
    launch(
        1,
        [&] {
          AscendC::TPipe pipe;
          const auto tensor_of = [&]<class U>(U, int first) {
            AscendC::TBuf<> buffer;
            pipe.InitBuffer(buffer, tile * sizeof(U));
            std::copy_n(everyday_values().begin() + first, tile, buffer.Get<U>().GetPhyAddr());
            return buffer.Get<U>();
          };
          const tensors<T> t{tensor_of(T{}, 0),  tensor_of(T{}, tile), tensor_of(T{}, 2 * tile),
                             tensor_of(0.0F, 0), tensor_of(0.0F, 0),   tensor_of(std::uint8_t{}, 0)};
          seconds = seconds_of([&] {
            for (int turn = 0; turn < calls_per_trial; ++turn) call(t);
          });
        },
        options_for(looked_for));
    return nanoseconds_each(seconds, calls_per_trial * elements);
  });
}

template <class Call>
void add_half_and_float(const std::string& op, Call call) {
  add_call<half>(model_cell<half>(op), tile, call);
  add_call<float>(model_cell<float>(op), tile, call);
}

// The chips have these for half and float alone, so a kernel takes bf16 through float.
template <class Call>
void add_unary(const std::string& op, Call call) {
  add_call<half>(model_cell<half>(op), tile, [=](const auto& t) { call(t.y, t.a); });
  add_call<bfloat16>(model_cell<bfloat16>(op), tile, [=](const auto& t) {
    AscendC::Cast(t.wide, t.a, RoundMode::CAST_NONE, tile);
    call(t.wide, t.wide);
    AscendC::Cast(t.y, t.wide, RoundMode::CAST_RINT, tile);
  });
  add_call<float>(model_cell<float>(op), tile, [=](const auto& t) { call(t.y, t.a); });
}

// A whole launch, with its copies to and from global memory.
template <class T>
void add_lerp(const position& where, std::size_t count, races looked_for = races::ignored) {
  add(where, [count, looked_for] {
    const std::vector<float>& drawn = everyday_values();
    std::vector<global_buffer<T>> t;
    while (t.size() < 4) {
      T* values = t.emplace_back(count).data();
      for (std::size_t at = 0; at < count; ++at) values[at] = drawn[(at + 1000 * t.size()) % tile] / 10;
    }
    constexpr bool fused = target.fuses_multiply_add;
    const lerp_tiling tiling = tile_lerp(count, sizeof(T), 1, target.tiling_ub_bytes, fused);
    const auto kernel = [&] {
      lerp_kernel<T, fused>(t[0].address(), t[1].address(), t[2].address(), t[3].address(), tiling).run();
    };
    return nanoseconds_each(seconds_of([&] { launch(1, kernel, options_for(looked_for)); }), count);
  });
}

void add_welford() {
  constexpr std::uint32_t lanes = 1024;
  add_call<float>(model_cell<float>("Welford"), tile, [](const auto& t) {
    const auto &means = t.wide, &deviations = t.spare;
    AscendC::Duplicate(means, 0.0F, lanes);
    AscendC::Duplicate(deviations, 0.0F, lanes);
    for (std::uint32_t row = 0; row < tile / lanes; ++row) {
      const std::uint32_t from = row % 2 * lanes;
      AscendC::WelfordUpdate<float, float, false>(means[lanes - from], deviations[lanes - from], means[from],
                                                  deviations[from], t.a[row * lanes], t.scratch,
                                                  {1, lanes, lanes, 1 / static_cast<float>(row + 1)});
    }
    AscendC::WelfordFinalizePara para{tile / lanes, lanes, tile / lanes, lanes, 0, 0, 1.0F / lanes, 1.0F / tile};
    AscendC::WelfordFinalize<false>(t.y, t.y[8], means, deviations, t.scratch, para);
  });
}

void add_call_forms() {
  const auto add_form = [](const std::string& row, int elements, auto call) {
    add_call<float>({"Add f32", row, std::to_string(target.id)}, elements, call);
    if (!target.is_regbase) return;
    add_call<float>({"Add f32", row, "With races checked", true}, elements, call, races::checked);
    add_call<float>({"Add f32", row, "Bare lanes", true}, elements, [elements](const auto& t) {
      run_lanes({opcode::add}, t.y.GetPhyAddr(), {{{t.a.GetPhyAddr()}, {t.b.GetPhyAddr()}}}, elements);
    });
  };
  const auto level0 = [](auto mask, AscendC::BinaryRepeatParams strides) {
    return [=](const auto& t) { AscendC::Add(t.y, t.a, t.b, mask, 64, strides); };
  };
  static constexpr std::uint64_t alternate[] = {0x5555555555555555, 0};
  for (const int count : {tile, 1001, 64}) {
    add_form("A count of " + std::to_string(count), count,
             [count](const auto& t) { AscendC::Add(t.y, t.a, t.b, count); });
  }
  add_form("Level 0, full mask", 64 * 64, level0(64, {}));
  add_form("Level 0, 50 lanes of 64", 64 * 50, level0(50, {}));
  add_form("Level 0, every other lane", 64 * 32, level0(&alternate[0], {}));
  add_form("Level 0, every other block", 64 * 64, level0(64, {2, 2, 2, 16, 16, 16}));
}

}  // namespace

#define ULPGATE_JOINED(a, b) a##b
#define ULPGATE_ADD_MODELS_OF(arch) ULPGATE_JOINED(add_models_of_, arch)

void ULPGATE_ADD_MODELS_OF(__NPU_ARCH__)() {
  add_unary("Exp", [](const auto& y, const auto& x) { AscendC::Exp(y, x, tile); });
  add_unary("Ln", [](const auto& y, const auto& x) { AscendC::Ln(y, x, tile); });
  add_unary("Sqrt", [](const auto& y, const auto& x) { AscendC::Sqrt(y, x, tile); });
  add_unary("Rsqrt", [](const auto& y, const auto& x) { AscendC::Rsqrt(y, x, tile); });
  add_unary("Reciprocal", [](const auto& y, const auto& x) { AscendC::Reciprocal(y, x, tile); });
  add_half_and_float("Abs", [](const auto& t) { AscendC::Abs(t.y, t.a, tile); });
  add_half_and_float("Relu", [](const auto& t) { AscendC::Relu(t.y, t.a, tile); });
  add_half_and_float("Add", [](const auto& t) { AscendC::Add(t.y, t.a, t.b, tile); });
  add_half_and_float("Div", [](const auto& t) { AscendC::Div(t.y, t.a, t.b, tile); });
  add_half_and_float("Trunc", [](const auto& t) { AscendC::Trunc(t.y, t.a, t.scratch, tile); });

  const auto add_float = [](const std::string& op, auto call) { add_call<float>(model_cell<float>(op), tile, call); };
  add_float("Tanh", [](const auto& t) { AscendC::Tanh(t.y, t.a, t.scratch, tile); });
  add_float("Sigmoid", [](const auto& t) { AscendC::Sigmoid(t.y, t.a, t.scratch, tile); });
#if __NPU_ARCH__ == 2201
  add_float("Erf", [](const auto& t) { AscendC::Erf(t.y, t.a, t.scratch, tile); });
  add_float("Sin", [](const auto& t) { AscendC::Sin(t.y, t.a, t.scratch, tile); });
#endif
  add_call<half>(model_cell<float>("Cast"), tile,
                 [](const auto& t) { AscendC::Cast(t.y, t.wide, RoundMode::CAST_NONE, tile); });
  add_float("Compare", [](const auto& t) { AscendC::Compare(t.scratch, t.a, t.b, CMPMODE::LT, tile); });
  add_float("Select", [](const auto& t) {
    AscendC::Select(t.y, t.scratch, t.a, t.b, AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, tile);
  });
  add_float("ReduceSum", [](const auto& t) { AscendC::ReduceSum(t.y, t.a, t.spare, tile); });
  add_welford();
  add_lerp<half>(model_cell<half>("Lerp"), 1 << 16);
  add_lerp<bfloat16>(model_cell<bfloat16>("Lerp"), 1 << 16);
  add_lerp<float>(model_cell<float>("Lerp"), 1 << 16);
  add_call_forms();

  const std::string row = "A Lerp launch on " + std::to_string(target.id);
  add_lerp<float>({"Growth", row, "3 million"}, 3'000'001);
  add_lerp<float>({"Growth", row, "30 million", true}, 30'000'010);
  add_lerp<float>({"Races", row, "Ignored"}, 1 << 16);
  add_lerp<float>({"Races", row, "Checked", true}, 1 << 16, races::checked);
}

}  // namespace ulpgate::bench
