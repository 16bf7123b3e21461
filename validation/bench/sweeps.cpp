// Sweeps of all 2^32 floats, against the method of Arm's `ulp` tool: a scalar loop that calls the float function,
// takes the double function as its reference and computes each error.
#include <benchmark/benchmark.h>

#include <bit>
#include <cmath>

#include "validation/bench/bench.h"
#include "validation/suite/run.h"

namespace ulpgate::bench {
namespace {

constexpr std::uint64_t all_floats = std::uint64_t{1} << 32;

// The functions are called through pointers, as that tool calls them.
void scalar_sweep(float (*subject)(float), double (*reference)(double)) {
  benchmark::DoNotOptimize(subject);
  benchmark::DoNotOptimize(reference);
  double worst = 0;
  std::uint64_t misrounded = 0;
  for (std::uint64_t bits = 0; bits < all_floats; ++bits) {
    const auto x = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    const float result = subject(x);
    const double exact = reference(x);
    if (!std::isfinite(result) || !std::isfinite(exact)) continue;
    const double binade =
        std::max(std::bit_cast<double>(std::bit_cast<std::uint64_t>(exact) & (0x7ffULL << 52)), 0x1p-126);
    worst = std::max(worst, std::abs(result - exact) / binade * 0x1p23);
    misrounded += result != static_cast<float>(exact) ? 1 : 0;
  }
  benchmark::DoNotOptimize(worst);
  benchmark::DoNotOptimize(misrounded);
}

template <class Function>
void add_op(const std::string& op, Function function) {
  add("sweep/" + op + "/yardstick", all_floats, [function] { scalar_sweep(function, function); });
  for (const std::string arch : {"2201", "3510"}) {
    const auto run = [=](unsigned threads) {
      return [=] { run_suite({{{op}, {"default"}, {"f32"}, {arch}}, true, threads}); };
    };
    add("sweep/" + op + "/" + arch, all_floats, run(1));
    if (op != "exp" || arch != "2201") continue;
    add("two_threads/exp/yardstick", all_floats, run(1));
    add("two_threads/exp/2201", all_floats, run(2));
  }
}

}  // namespace

void add_sweeps() {
  add_op("exp", [](auto x) { return std::exp(x); });
  add_op("ln", [](auto x) { return std::log(x); });
  add_op("sqrt", [](auto x) { return std::sqrt(x); });
  add_op("rsqrt", [](auto x) { return 1 / std::sqrt(x); });
  add_op("reciprocal", [](auto x) { return 1 / x; });
  add_op("trunc", [](auto x) { return std::trunc(x); });
  add_op("abs", [](auto x) { return std::abs(x); });
  add_op("relu", [](auto x) { return x <= 0 ? 0 : x; });
}

}  // namespace ulpgate::bench
