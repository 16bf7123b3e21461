// The yardsticks of the models: PyTorch, Eigen and the C library.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

#include "impl/lanes/isa.h"
#include "validation/bench/bench.h"
#include "validation/bench/eigen_peer.h"
#include "validation/bench/python.h"

namespace ulpgate::bench {
namespace {

void add_torch(const std::string& op, const std::string& type) {
  add({"Model", op + " " + type, "PyTorch", true}, [=] { return ask_python("time_torch\t" + op + "\t" + type); });
}

// call(result, a, b) works on one tile.
template <class Call>
void add_loop(const std::string& op, const std::string& peer, Call call) {
  add({"Model", op + " f32", peer, true}, [call] {
    alignas(64) static float tiles[3 * tile];
    std::ranges::copy(everyday_values(), tiles);
    const double seconds = seconds_of([&] {
      for (int turn = 0; turn < calls_per_trial; ++turn) {
        call(tiles, tiles + tile, tiles + 2 * tile);
        benchmark::DoNotOptimize(tiles);
      }
    });
    return nanoseconds_each(seconds, calls_per_trial * tile);
  });
}

eigen_function* widest_eigen() {
#ifdef ULPGATE_HAS_AVX2
  if (current_isa() == "avx2") return avx2::run_eigen;
#endif
  return baseline::run_eigen;
}

}  // namespace

void add_peers() {
  for (const char* op : {"Exp", "Ln", "Sqrt", "Rsqrt", "Reciprocal", "Lerp"}) {
    for (const char* type : {"f16", "bf16", "f32"}) add_torch(op, type);
  }
  for (const char* op : {"Abs", "Relu", "Add", "Div", "Trunc"}) {
    for (const char* type : {"f16", "f32"}) add_torch(op, type);
  }
  for (const char* op : {"Tanh", "Sigmoid", "Erf", "Sin", "Cast", "Compare", "Select", "ReduceSum", "Welford"})
    add_torch(op, "f32");

  using enum eigen_op;
  const std::pair<const char*, eigen_op> eigen_ops[] = {
      {"Exp", exp}, {"Ln", ln},     {"Sqrt", sqrt},         {"Rsqrt", rsqrt}, {"Reciprocal", reciprocal},
      {"Abs", abs}, {"Relu", relu}, {"Add", eigen_op::add}, {"Div", div}};
  for (const auto& [name, op] : eigen_ops) {
    add_loop(name, "Eigen",
             [run = widest_eigen(), code = op](float* y, const float* a, const float* b) { run(code, y, a, b, tile); });
  }
  add_loop("Exp", "C library", [](float* y, const float* a, const float*) { std::transform(a, a + tile, y, expf); });
  add_loop("Ln", "C library", [](float* y, const float* a, const float*) { std::transform(a, a + tile, y, logf); });
}

}  // namespace ulpgate::bench
