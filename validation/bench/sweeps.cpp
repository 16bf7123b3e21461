// Sweeps of the floats, against the method of Arm's `ulp` tool: a scalar loop that calls the float function, takes the
// double function as its reference and computes each error.
#include <benchmark/benchmark.h>

#include <bit>
#include <cmath>

#include "validation/bench/bench.h"
#include "validation/suite/run.h"
#include "validation/suite/suite.h"
#include "validation/sweep/digest.h"

namespace ulpgate::bench {
namespace {

// All sides take the same segments. The stride is odd, so it meets every part of a binade.
constexpr shard sample{0, 31};
constexpr std::uint64_t all_floats = std::uint64_t{1} << 32;
constexpr std::uint64_t sampled_floats =
    (all_floats / segment_length + sample.count - 1) / sample.count * segment_length;

template <class Work>
trial per_sampled_float(const Work& work) {
  return [work] { return nanoseconds_each(seconds_of(work), sampled_floats); };
}

template <class Visit>
void for_each_sampled_chunk(Visit visit) {
  for (std::uint64_t segment = 0; segment < all_floats; segment += sample.count * segment_length) {
    for (std::uint64_t first = segment; first < segment + segment_length; first += chunk_length) visit(first);
  }
}

// The functions are called through pointers, as that tool calls them.
void scalar_sweep(float (*function)(float), double (*reference)(double)) {
  benchmark::DoNotOptimize(function);
  benchmark::DoNotOptimize(reference);
  double worst = 0;
  std::uint64_t misrounded = 0;
  for_each_sampled_chunk([&](std::uint64_t first) {
    for (std::uint64_t bits = first; bits < first + chunk_length; ++bits) {
      const auto x = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
      const float result = function(x);
      const double exact = reference(x);
      if (!std::isfinite(result) || !std::isfinite(exact)) continue;
      const double binade =
          std::max(std::bit_cast<double>(std::bit_cast<std::uint64_t>(exact) & (0x7ffULL << 52)), 0x1p-126);
      worst = std::max(worst, std::abs(result - exact) / binade * 0x1p23);
      misrounded += result != static_cast<float>(exact) ? 1 : 0;
    }
  });
  benchmark::DoNotOptimize(worst);
  benchmark::DoNotOptimize(misrounded);
}

// The floor of a sweep: its inputs, subject and digest, with nothing scored.
void unscored_sweep(const subject& compute, dtype result) {
  alignas(64) static std::uint32_t inputs[chunk_length];
  alignas(64) static std::uint32_t results[chunk_length];
  const input_set all = every_input(dtype::f32);
  for_each_sampled_chunk([&](std::uint64_t first) {
    all.fill(first, chunk_length, std::array<void*, 1>{inputs});
    compute(first, chunk_length, std::array<const void*, 1>{inputs}, results);
    benchmark::DoNotOptimize(hash_bytes(results, chunk_length * size_of(result), first));
  });
}

template <class Function>
void add_op(const std::string& op, Function function, const std::string& variant = "default") {
  const auto cell_on = [=](const std::string& arch) { return cell_filter{{op}, {variant}, {"f32"}, {arch}}; };
  const std::string row = variant == "default" ? op : op + " " + variant;
  for (const std::string arch : {"2201", "3510"})
    add({"Sweep", row, arch}, per_sampled_float([=] { run_suite({cell_on(arch), true, 1, sample}); }));
  add({"Sweep", row, "Scalar loop", true}, per_sampled_float([function] { scalar_sweep(function, function); }));
  add({"Sweep", row, "Floor on 3510", true}, per_sampled_float([=] {
        const cell_plan& plan = *plans_matching(cell_on("3510")).at(0);
        unscored_sweep(subject_of(plan), plan.rules.result);
      }));
}

// The subject is a scalar float function, such as a user might measure, and takes most of the time.
void add_formula(const std::string& text, float (*function)(float)) {
  const subject compute = [function](std::uint64_t, std::size_t count, std::span<const void* const> in, void* out) {
    std::transform(static_cast<const float*>(in[0]), static_cast<const float*>(in[0]) + count, static_cast<float*>(out),
                   function);
  };
  const scoring_task task{{dtype::f32}, {}, std::make_shared<reference::formula>(text, std::vector<std::string>{"x"})};
  add({"Formula", "`" + text + "`", "Sweep"},
      per_sampled_float([=] { sweep(task, every_input(dtype::f32), compute, {.threads = 1, .part = sample}); }));
  add({"Formula", "`" + text + "`", "Floor", true}, per_sampled_float([=] { unscored_sweep(compute, dtype::f32); }));
}

}  // namespace

void add_sweeps() {
  add_op("exp", [](auto x) { return std::exp(x); });
  add_op("ln", [](auto x) { return std::log(x); });
  add_op("sqrt", [](auto x) { return std::sqrt(x); });
  add_op("rsqrt", [](auto x) { return 1 / std::sqrt(x); });
  add_op("reciprocal", [](auto x) { return 1 / x; });
  add_op("tanh", [](auto x) { return std::tanh(x); });
  add_op("sigmoid", [](auto x) { return 1 / (1 + std::exp(-x)); });
  add_op("silu", [](auto x) { return x / (1 + std::exp(-x)); });
  add_op("trunc", [](auto x) { return std::trunc(x); });
  add_op("abs", [](auto x) { return std::abs(x); });
  add_op("relu", [](auto x) { return x <= 0 ? 0 : x; });

  add_formula("0.5 * x * (1 + erf(x / sqrt(2)))", [](float x) { return 0.5F * x * (1 + std::erf(x * 0.70710678F)); });
  add_formula("log1p(x)", [](float x) { return std::log(1 + x); });
  add_formula("asinh(x)", [](float x) { return std::asinh(x); });
  add_formula("sin(x)", [](float x) { return std::sin(x); });
  add_formula("tanh(x)", [](float) { return 0.0F; });
}

}  // namespace ulpgate::bench
