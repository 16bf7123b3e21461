// The definition of outcome and error, and the sweep that applies it.
#include <bit>
#include <cmath>

#include "ulpgate/boost_test.h"
#include "validation/score/shortcuts/runs.h"
#include "validation/suite/run.h"
#include "validation/suite/suite.h"
#include "validation/sweep/host.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

scoring_task task_for(const std::string& text, const scoring_rules& rules) {
  return {{rules.result}, rules, std::make_shared<reference::formula>(text, std::vector<std::string>{"x"})};
}

// The outcome by the sweep, which must also be the outcome in multiprecision.
std::string_view outcome_of(const std::string& text, const scoring_rules& rules, double x, double y) {
  const scoring_task task = task_for(text, rules);
  const auto table = std::make_shared<input_table>(task.inputs);
  table->add_values(std::array{x});
  const std::uint64_t result = encode(rules.result, y);
  const measurement swept =
      sweep(task, inputs_from(table), [&](auto, auto, auto, void* out) { set_bits_at(rules.result, out, 0, result); });
  const outcome kind = score_precisely(task, unit_of::result, table->row(0), result).kind;
  for (const outcome other : counted_outcomes)
    BOOST_TEST(swept.counts[other] == (other == kind ? 1U : 0U), text << " at " << x << ": " << name_of(other));
  return name_of(kind);
}

cell only_cell(const cell_filter& filter, bool full = false) { return run_suite({filter, full}).measured.cells.at(0); }

// Scores consecutive inputs by the vector passes, and again one by one in multiprecision.
void compare_with_judge(const std::string& name, const scoring_task& task, const subject& compute, std::uint64_t first,
                        std::size_t count, bool spoil) {
  const dtype input = task.inputs[0];
  std::vector<std::uint32_t> inputs(count);
  std::vector<std::uint64_t> results(count);
  for (std::size_t at = 0; at < count; ++at) set_bits_at(input, inputs.data(), at, first + at);
  const std::array<const void*, 1> pointers{inputs.data()};
  compute(first, count, pointers, results.data());
  const dtype type = task.rules.result;
  random_stream random(first);
  for (int turn = 0; spoil && turn < 12; ++turn) {
    const std::size_t at = random.below(count);
    set_bits_at(type, results.data(), at,
                turn == 0
                    ? 0
                    : bits_at(type, results.data(), at) ^ (1ULL << random.below(turn % 2 == 0 ? 2 : bit_count(type))));
  }

  std::vector<element> judged(count);
  parallel_for(count, 0, [&](std::size_t at, unsigned) {
    judged[at] = score_precisely(task, unit_of::result, std::array{first + at}, bits_at(type, results.data(), at));
    judged[at].index = first + at;
  });
  measurement expected;
  for (const element& one : judged) {
    ++expected.counts[one.kind];
    if (one.error) expected.add_error(one.error->value(), -1);
    keep_worse(expected.worst, one);
  }
  measurement found;
  batch_scorer scorer(task, unit_of::result);
  const chunk values{first, count, pointers, results.data(), true};
  const error_bounds bounds = run_scorer(task, scorer).score(values, found);
  scorer.find_worst(values, bounds.least, found.worst);
  BOOST_TEST_CONTEXT(name << " from " << hex_of(input, first) << (spoil ? ", spoiled" : "")) {
    for (const outcome kind : counted_outcomes) BOOST_TEST(found.counts[kind] == expected.counts[kind], name_of(kind));
    BOOST_TEST(found.scored() == expected.scored());
    BOOST_TEST(found.max_ulp() == expected.max_ulp());
    BOOST_TEST(found.worst.value_or(element{}).index == expected.worst.value_or(element{}).index);
    BOOST_TEST((!found.worst || (!bounds.least.exceeds(found.worst->error.value()) &&
                                 !found.worst->error.value().exceeds(bounds.most))));
    BOOST_TEST((expected.max_ulp() > 1e37 ||
                std::abs(found.mean_ulp() - expected.mean_ulp()) <= 1e-4 * (1 + expected.mean_ulp())));
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(scoring)

BOOST_AUTO_TEST_CASE(each_result_takes_the_first_outcome_that_fits) {
  const scoring_rules plain{dtype::f16};
  BOOST_TEST(outcome_of("log(x)", plain, -1, NAN) == "right");
  BOOST_TEST(outcome_of("exp(x)", plain, 12, INFINITY) == "right");
  BOOST_TEST(outcome_of("x + 1", plain, 2048, 2048) == "right");
  BOOST_TEST(outcome_of("x + 1", plain, 2048, 2050) == "misrounded");
  BOOST_TEST(outcome_of("x + 16", plain, 65504, 65504) == "special_mismatches");
  BOOST_TEST(outcome_of("x + 15", plain, 65504, INFINITY) == "special_mismatches");
  BOOST_TEST(outcome_of("exp(x)", plain, 12, -INFINITY) == "special_mismatches");
  BOOST_TEST(outcome_of("-x", plain, 0, 0) == "zero_sign");
  BOOST_TEST(outcome_of("exp(x)", plain, -60000, -0.0) == "zero_sign");
  BOOST_TEST(outcome_of("x / 3 - x / 3", plain, 1, -0.0) == "right");  // The sign is not known.
  BOOST_TEST(outcome_of("exp(x)", plain, -12, 0) == "misrounded");
  BOOST_TEST(outcome_of("floor(exp(log(x)))", plain, 2, 2) == "undecided");
  // A tie that an inexact constant reaches: 1 + 2^-p, in a type of p bits.
  const std::string tie = "0.1 * x + 2^-" + std::to_string(format_of(plain.result).precision);
  BOOST_TEST(outcome_of(tie.c_str(), plain, 10, 1) == "right");
  BOOST_TEST(outcome_of(tie.c_str(), plain, 10, 1 + std::ldexp(2, -format_of(plain.result).precision)) == "misrounded");

  const scoring_rules declared{.result = dtype::f16, .flush = true, .saturate = true, .domain = {{-100, 100}}};
  BOOST_TEST(outcome_of("exp(x)", declared, -12, 0) == "flushed");
  BOOST_TEST(outcome_of("exp(x)", declared, -9, 0) == "misrounded");
  BOOST_TEST(outcome_of("1 / x", declared, -0x1p-15, -65504) == "flushed");
  BOOST_TEST(outcome_of("sqrt(x)", declared, 0x1p-20, 0) == "flushed");
  BOOST_TEST(outcome_of("sqrt(x)", declared, 0x1p-20, 0x1p-11) == "misrounded");
  BOOST_TEST(outcome_of("exp(x)", declared, 12, 65504) == "saturated");
  BOOST_TEST(outcome_of("exp(x)", declared, 12, -65504) == "special_mismatches");
  BOOST_TEST(outcome_of("log(x)", declared, -1, 0) == "saturated");
  BOOST_TEST(outcome_of("x", declared, 200, 3) == "out_of_domain");
  BOOST_TEST(outcome_of("x", declared, 200, 200) == "right");

  BOOST_TEST(outcome_of("abs(x)", {.result = dtype::i8, .wraps = true}, -128, -128) == "right");
  BOOST_TEST(outcome_of("x * x", {.result = dtype::i32, .wraps = true}, 0x40000001, -0x7fffffff) == "right");
  BOOST_TEST(outcome_of("2 * x", {.result = dtype::i8, .saturate = true}, 100, 127) == "saturated");
  BOOST_TEST(outcome_of("x + 1", {dtype::i64}, 0x1p60, 0x1p60) == "misrounded");
}

// From mpmath and long double.
BOOST_AUTO_TEST_CASE(a_value_closer_to_a_tie_than_any_precision_has_a_side) {
  BOOST_TEST(outcome_of("x - tanh(x)", {dtype::f16}, 2050, 2048) == "misrounded");
  BOOST_TEST(outcome_of("x - tanh(x)", {dtype::f16}, 2050, 2050) == "right");
}

BOOST_AUTO_TEST_CASE(a_jump_that_fractions_reach_exactly_is_decided) {
  BOOST_TEST(outcome_of("rint(0.3 * x)", {dtype::f32}, 15, 4) == "right");
  BOOST_TEST(outcome_of("rint(0.3 * x)", {dtype::f32}, 15, 5) == "misrounded");
  BOOST_TEST(outcome_of("floor(x / 3 * 3)", {dtype::f32}, 2, 2) == "right");
  BOOST_TEST(outcome_of("x / 0.1 >= 20", {dtype::f32}, 2, 1) == "right");
  // This one is below 1, by less than any precision shows.
  BOOST_TEST(outcome_of("floor(sigmoid(x) / 3 * 3)", {dtype::f32}, 1000, 1) == "undecided");
}

BOOST_AUTO_TEST_CASE(known_answers_of_2201_and_3510) {
  const measurement exp = only_cell({{"exp"}, {"default"}, {"f16"}, {"2201"}}).measured;
  BOOST_TEST(std::abs(exp.max_ulp() - 0.499989) < 5e-7);
  BOOST_TEST((exp.worst.value().inputs[0] == 0x1f79 && exp.correctly_rounded() && exp.count == 65536));
  const measurement rsqrt = only_cell({{"rsqrt"}, {"default"}, {"f16"}, {"2201"}}).measured;
  BOOST_TEST(std::abs(rsqrt.max_ulp() - 5.624176) < 5e-7);
  BOOST_TEST((rsqrt.worst.value().inputs[0] == 0x0043 && rsqrt.counts[outcome::misrounded] == 24716));

  // The error repeats every second binade, so the lowest index has the known answer's significand.
  for (const auto& [arch, max_ulp, tolerance, input] :
       {std::tuple{"2201", 46073.25, 5e-3, 0x1.0cp0}, {"3510", 1.490349, 5e-7, 0x1.019566p0}}) {
    const measurement swept = only_cell({{"rsqrt"}, {"default"}, {"f32"}, {arch}}).measured;
    const double worst = decode(dtype::f32, swept.worst.value().inputs[0]).high;
    BOOST_TEST(std::abs(swept.max_ulp() - max_ulp) < tolerance);
    BOOST_TEST(std::ldexp(worst, -std::ilogb(worst) / 2 * 2) == input);
  }
}

BOOST_AUTO_TEST_CASE(the_vector_passes_agree_with_the_judge) {
  const std::pair<cell_key, std::vector<std::uint64_t>> runs[] = {
      {{"exp", "default", "f32", "3510"},
       {0x00000000, 0x33800000, 0x3f800000, 0x42b17000, 0xc2aea000, 0xc2cff000, 0xf0000000, 0x7f800000}},
      {{"ln", "default", "f32", "2201"}, {0x00001000, 0x3f7ff000, 0x80000000}},
      {{"rsqrt", "default", "f32", "2201"}, {0x00100000, 0x3f860000}},
      {{"rsqrt", "fast_inverse", "f32", "3510"}, {0x7e7ff000, 0x7e800000, 0x7f000000}},
      {{"reciprocal", "default", "f32", "3510"}, {0x00400000, 0x3fc00000, 0x7e800000}},
      {{"trunc", "default", "f32", "2002"}, {0xbf000000, 0x4a000000, 0x4e000000, 0x4f000000}},
      {{"abs", "default", "f32", "2201"}, {0x80001000, 0xc0000000}},
      {{"cast", "f16_rint+saturate", "f32", "2201"}, {0x33000000, 0x3f801000, 0x477ff000, 0x50000000}},
      {{"cast", "i32_floor", "f32", "2201"}, {0xce000000, 0x4f000000}},
      {{"cast", "f32_rint", "i32", "2201"}, {0x01000000, 0x90000000}},
      {{"cast", "f32_ceil", "i32", "2201"}, {0x03fff000, 0xc0000000}},
      {{"cast", "bf16_ceil", "f32", "2201"}, {0x00010000, 0x7f7f0000}},
      {{"cast", "i64_round", "f32", "2201"}, {0x46800000, 0xc8000000, 0x5efff000}},
      {{"exp", "saturate", "f16", "3510"}, {0x4000, 0xc000}}};
  for (const auto& [key, starts] : runs) {
    const cell_plan& plan = *plans_matching({{key.op}, {key.variant}, {key.dtype}, {key.arch}}).at(0);
    for (const std::uint64_t first : starts) {
      for (const bool spoil : {false, true})
        compare_with_judge(key.text(), task_of(plan), subject_of(plan), first, 4096, spoil);
    }
  }
}

BOOST_AUTO_TEST_CASE(runs_of_poor_results_agree_with_the_judge) {
  struct poor_run {
    const char* formula;
    float (*function)(float);
    std::uint64_t first;
    bool flush = false;
    std::size_t count = 1024;
  };
  const poor_run runs[] = {
      {"tanh(x)", [](float) { return 0.9998F; }, 0x41c00000},
      {"tanh(x)", [](float) { return 0.0F; }, 0xc2200000},
      {"tanh(x)", [](float x) { return 1 - std::fmod(x, 0x1p-15F); }, 0x42000000},
      {"tanh(x)", [](float) { return NAN; }, 0x60000000},
      {"tanh(x)", [](float x) { return x * 1.001F; }, 0x3a7fc000, false, 16384},
      {"sigmoid(x)", [](float) { return 0.499F; }, 0x10000000},
      {"sigmoid(x)", [](float) { return 0.499F; }, 0x90000000},
      {"x * sigmoid(x)", [](float x) { return x / 2; }, 0x00001000},
      {"x * sigmoid(x)", [](float x) { return x / 2; }, 0x80801000, true},
      {"x * sigmoid(x)", [](float) { return 0.0F; }, 0xc2b00000},
      {"exp(x)", [](float x) { return std::fmod(x, 0x1p-16F) == 0 ? 0 : std::exp(x) * 1.1F; }, 0xc2b40000, true},
      {"exp(x)", [](float x) { return std::fmod(x, 0x1p-16F) == 0 ? -0.0F : 0.0F; }, 0xc2d20000},
      {"log(x)", [](float x) { return std::log(x) + 1; }, 0x00400000, true},
      {"sqrt(x)", [](float x) { return std::fmod(x, 0x1p-148F) == 0 ? 0 : std::sqrt(x); }, 0x00400000, true},
      {"x", [](float x) { return x + 0x1p-22F; }, 0x3ffffc00},
      {"x / 2", [](float x) { return x / 2; }, 0x00800000},
      {"x / 3", [](float x) { return x / 3; }, 0x40400400},
      {"x / 7", [](float x) { return x * 0.1428571F; }, 0x40dffe00},
      {"floor(x)", [](float x) { return std::rint(x); }, 0x49000000},
      {"sin(x)", [](float x) { return std::sin(x); }, 0x7e000000},
      {"log1p(x)", [](float x) { return std::log(1 + x); }, 0x3c000000}};
  for (const poor_run& run : runs) {
    const subject compute = [&](std::uint64_t, std::size_t count, std::span<const void* const> in, void* out) {
      for (std::size_t at = 0; at < count; ++at) {
        const float result = run.function(static_cast<float>(decode(dtype::f32, bits_at(dtype::f32, in[0], at)).high));
        set_bits_at(dtype::f32, out, at, std::bit_cast<std::uint32_t>(result));
      }
    };
    compare_with_judge(run.formula, task_for(run.formula, {dtype::f32, run.flush}), compute, run.first, run.count,
                       false);
  }
}

// The shortcuts for runs take the inputs from their indices, and do not look.
BOOST_AUTO_TEST_CASE(every_input_counts_through_the_bit_patterns) {
  for_each_isa([] {
    for (const auto& [type, first, count] :
         {std::tuple{dtype::i8, 0U, 256U}, {dtype::f16, 0xc000U, 0x4000U}, {dtype::f32, 0xffffc000U, 0x4000U}}) {
      std::vector<std::uint32_t> values(count);
      every_input(type).fill(first, count, std::array<void*, 1>{values.data()});
      for (std::uint64_t at = 0; at < count; ++at) BOOST_TEST_REQUIRE(bits_at(type, values.data(), at) == first + at);
    }
  });
}

BOOST_AUTO_TEST_CASE(threads_and_shards_change_nothing) {
  const cell_plan& plan = *plans_matching({{"rsqrt"}, {"default"}, {"f32"}, {"2201"}}).at(0);
  input_set inputs = every_input(dtype::f32);
  inputs.count = 40 * segment_length;
  const auto text = [&](const measurement& measured) {
    return to_json(cell{.inputs = {{"x", dtype::f32}}, .measured = measured});
  };
  const std::string expected = text(sweep(task_of(plan), inputs, subject_of(plan), {.threads = 1}));
  BOOST_TEST(text(sweep(task_of(plan), inputs, subject_of(plan), {.threads = 7})) == expected);
  measurement merged;
  for (const unsigned index : {2, 0, 1})
    merged.merge(sweep(task_of(plan), inputs, subject_of(plan), {.part = {index, 3}}));
  BOOST_TEST(text(merged) == expected);
}

BOOST_AUTO_TEST_CASE(histogram_mean_binades_and_digest) {
  // One step up in [1, 2) and four in [2, 4): 1,024 errors of 1, and 1,024 of 4.
  const auto spoiled = [](half x) {
    return half::from_bits(x.bits() + (x >= 1 && x < 2 ? 1 : x >= 2 && x < 4 ? 4 : 0));
  };
  const cell found = measure<half>(spoiled, "x");
  const measurement& measured = found.measured;
  BOOST_TEST((measured.scored() == 63488 && measured.counts[outcome::misrounded] == 2048));
  BOOST_TEST((measured.histogram[0] == 61440 && measured.histogram[bin_of(1)] == 1024 &&
              measured.histogram[bin_of(4)] == 1021 && measured.histogram[bin_of(8)] == 3));
  BOOST_TEST((measured.max_ulp() == 7 && measured.worst.value().index == 0x43ff &&
              measured.first[outcome::misrounded].value().index == 0x3c00));
  BOOST_TEST(measured.error_sum == 1024 + 4096 + 1 + 2 + 3);
  const std::vector<binade_run> runs = binade_runs(found);
  BOOST_TEST((runs.size() == 5 && runs[1].first == 0 && runs[1].error == 1 && runs[2].error == 7 && runs[4].negative));

  // A NaN's bits change no score, but they do change the digest.
  const auto same = measure<half>([](half x) { return x; }, "x").measured;
  const auto other =
      measure<half>([](half x) { return x.bits() == 0xffff ? half::from_bits(0xfffe) : x; }, "x").measured;
  BOOST_TEST((same.correctly_rounded() && other.correctly_rounded() && same.digest != other.digest));
}

BOOST_AUTO_TEST_CASE(errors_against_a_scale) {
  const cell_plan& plan = *plans_matching({{"lerp"}, {"default"}, {"f32"}, {"2201"}}).at(0);
  const auto table = std::make_shared<input_table>(task_of(plan).inputs);
  table->add_values(std::array{0.0, 2.0, 0.5});
  table->add_values(std::array{0x1p25, 1.0, 1.0});  // 0 for 1. The scale is 2^26 - 1, whose ULP is 4.
  const measurement measured = sweep(task_of(plan), inputs_from(table), subject_of(plan));
  BOOST_TEST(
      (measured.max_ulp() == 0x1p23 && measured.max_scaled_ulp() == 0.25 && measured.worst_scaled.value().index == 1));
}

BOOST_AUTO_TEST_CASE(callables_of_values_and_of_spans) {
  BOOST_TEST(correctly_rounded(measure<float>([](float a, float b) { return a / b; }, "a / b")));
  BOOST_TEST(correctly_rounded(measure<float>([](float a, float b, float c) { return std::fma(a, b, c); }, "p * q + r",
                                              {.variables = {"p", "q", "r"}})));
  const auto roots = [](std::span<const bfloat16> in, std::span<bfloat16> out) {
    for (std::size_t at = 0; at < in.size(); ++at) out[at] = std::sqrt(static_cast<double>(in[at]));
  };
  BOOST_TEST(correctly_rounded(measure<bfloat16>(roots, "sqrt(x)")));
  BOOST_TEST(!within(measure<bfloat16>([&](std::span<const bfloat16> in,
                                           std::span<bfloat16> out) { roots(in.first(in.size() - 1), out); },
                                       "sqrt(x)"),
                     1e9));

  const cell truncating = measure<half>([](half x) { return x == 3 ? half(3.004) : x; }, "x");
  BOOST_TEST(within(truncating, 2));
  BOOST_TEST(mentions(within(truncating, 1).message().str(),
                      {"max_ulp 2 exceeds the limit of 1", "x = 3 (0x4200) gives 3.0039 (0x4202); exact 3"}));
  BOOST_TEST(failure_of([] { measure<half>([](half) -> half { throw std::runtime_error("mine"); }, "x"); }) == "mine");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
