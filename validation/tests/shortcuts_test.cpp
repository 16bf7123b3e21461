// The shortcuts, whose error bounds are proved by hand, against the plain methods.
#include <cmath>

#include "validation/suite/run.h"
#include "validation/suite/suite.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

scoring_task float_task(const std::string& text) {
  return {{dtype::f32}, {dtype::f32}, std::make_shared<reference::formula>(text, std::vector<std::string>{"x"})};
}

scoring_task without_shortcuts(scoring_task task) {
  task.takes_shortcuts = false;
  return task;
}

// The 2^20 floats that share the top 12 bits of `first`.
sweep_options segment_at(std::uint64_t first) {
  return {.threads = 1, .includes_segment = [first](std::uint64_t start) { return start == first; }};
}

void expect_same(const measurement& fast, const measurement& plain) {
  const auto index_of = [](const std::optional<element>& found) { return found ? found->index : UINT64_MAX; };
  for (const outcome kind : counted_outcomes) {
    BOOST_TEST(fast.counts[kind] == plain.counts[kind], name_of(kind));
    BOOST_TEST(index_of(fast.first[kind]) == index_of(plain.first[kind]), name_of(kind));
  }
  BOOST_TEST(fast.scored() == plain.scored());
  BOOST_TEST(fast.max_ulp() == plain.max_ulp());
  BOOST_TEST(index_of(fast.worst) == index_of(plain.worst));
  BOOST_TEST(std::abs(fast.mean_ulp() - plain.mean_ulp()) <= 1e-4 * (1 + plain.mean_ulp()));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(shortcuts)

BOOST_AUTO_TEST_CASE(sweeps_of_consecutive_floats_agree_both_ways) {
  const std::pair<cell_key, std::uint64_t> segments[] = {
      {{"exp", "default", "f32", "2201"}, 0x3f800000},    // Polynomials.
      {{"exp", "default", "f32", "2201"}, 0x42b00000},    // Into a plateau of overflow.
      {{"exp", "default", "f32", "3510"}, 0xc2a00000},    // Into the subnormals, which are flushed.
      {{"exp", "default", "f32", "2201"}, 0xb0000000},    // Just below 1.
      {{"ln", "default", "f32", "2201"}, 0x3f800000},     // From a zero, through many binades.
      {{"rsqrt", "default", "f32", "2201"}, 0x40000000},  // Thousands of ULPs off.
      {{"tanh", "default", "f32", "2201"}, 0x41000000},   // Close to its limit.
      {{"sin", "default", "f32", "2201"}, 0x47000000},    // The sum rule.
      {{"cast", "f32_rint", "i32", "2201"}, 0x10000000},  // Periods.
      {{"cast", "i32_floor", "f32", "2201"}, 0xc8000000}};
  for (const auto& [key, first] : segments) {
    const cell_plan& plan = *plans_matching({{key.op}, {key.variant}, {key.dtype}, {key.arch}}).at(0);
    const auto measure = [&, options = segment_at(first)](const scoring_task& task) {
      return sweep(task, every_input(plan.input), subject_of(plan), options);
    };
    BOOST_TEST_CONTEXT(key.text() << " from " << hex_of(plan.input, first)) {
      const measurement fast = measure(task_of(plan));
      BOOST_TEST(fast.count == segment_length);
      expect_same(fast, measure(without_shortcuts(task_of(plan))));
    }
  }
}

// The scorer of runs takes the inputs from their indices. Only the plain path can see that one of them is not so.
BOOST_AUTO_TEST_CASE(without_them_every_input_is_read) {
  constexpr std::uint64_t first = 0x3f800000;
  constexpr std::size_t changed_lane = 5000;
  input_set inputs = every_input(dtype::f32);
  inputs.fill = [fill = inputs.fill](std::uint64_t from, std::size_t count, std::span<void* const> columns) {
    fill(from, count, columns);
    if (from == first) set_bits_at(dtype::f32, columns[0], changed_lane, first);
  };
  const subject indices = [](std::uint64_t from, std::size_t count, auto, void* results) {
    every_input(dtype::f32).fill(from, count, {&results, 1});
  };
  const auto misrounded = [&](const scoring_task& task) {
    return sweep(task, inputs, indices, segment_at(first)).counts[outcome::misrounded];
  };
  BOOST_TEST(misrounded(float_task("x")) == 0U);
  BOOST_TEST(misrounded(without_shortcuts(float_task("x"))) == 1U);
}

BOOST_AUTO_TEST_CASE(without_them_there_is_no_anchor_lattice_or_sum_rule) {
  const std::array thirty{encode(dtype::f32, 30)};
  const scoring_task tanh = float_task("tanh(x)");
  BOOST_TEST(score_anchored(tanh, thirty, encode(dtype::f32, 1)).has_value());
  BOOST_TEST(!score_anchored(without_shortcuts(tanh), thirty, encode(dtype::f32, 1)).has_value());

  // A float from 3 to 4 is a multiple of 2^-22, so a third of it is off by whole thirds of a ULP.
  const auto lowered = [](const scoring_task& task) {
    return attainable_error(task, std::array{0x1p-22}, 1, {{0.34}}).value();
  };
  BOOST_TEST(lowered(float_task("x / 3")) == 1.0 / 3);
  BOOST_TEST(lowered(without_shortcuts(float_task("x / 3"))) == 0.34);

  // The sum rule's bound is absolute, and the library's is relative.
  std::vector<double> large;
  while (large.size() < reference::batch_length) large.push_back(0x1p20 + static_cast<double>(large.size()));
  const auto radius = [&](const scoring_task& task) {
    const std::array inputs{reference::ball_array{large.data()}};
    return reference::array_evaluator(*task.reference, task.sines())(inputs, large.size()).radius[0];
  };
  BOOST_TEST(radius(float_task("sin(x)")) > 2 * radius(without_shortcuts(float_task("sin(x)"))));
}

BOOST_AUTO_TEST_CASE(a_run_passes_the_switch_on) {
  const auto measure = [](bool takes_shortcuts) {
    return run_suite({.filter = {{"exp"}, {"default"}, {"f16"}, {"2201"}}, .takes_shortcuts = takes_shortcuts})
        .measured.cells.at(0)
        .measured;
  };
  const measurement fast = measure(true);
  const measurement plain = measure(false);
  expect_same(fast, plain);
  BOOST_TEST(fast.error_sum != plain.error_sum);  // A plateau has one error for all its results.
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
