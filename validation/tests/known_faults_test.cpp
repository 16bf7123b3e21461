// Faults that other kernels and other checkers have shipped. Each case is the input that shows one.
#include <cmath>

#include "ulpgate/validation.h"
#include "validation/score/result_score.h"
#include "validation/suite/series.h"
#include "validation/suite/suite.h"
#include "validation/tests/support.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace ulpgate::test {
namespace {

double welford(const cell_key& key, const series& sample) {
  const cell_plan& plan = *plans_matching({{key.op}, {key.variant}, {key.dtype}, {key.arch}}).at(0);
  return values_of(plan.tensors.kernel(plan.launch, tensors_of(sample, plan.input))).at(0);
}

element score(const char* formula, dtype type, double x, std::uint64_t result) {
  const scoring_task task{
      {dtype::f64}, {type}, std::make_shared<reference::formula>(formula, std::vector<std::string>{"x"})};
  return score_precisely(task, unit_of::result, std::array{encode(dtype::f64, x)}, result);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kernel_faults)

BOOST_AUTO_TEST_CASE(finalize_scales_by_a_power_of_two) {
  const series hundreds{{std::vector(8, 100.0), std::vector(8, 4.0), std::vector(8, 0.0)}};
  for (const std::string arch : {"2201", "3510"}) {
    BOOST_TEST(welford({"welford_finalize", "plain+mean", "f32", arch}, hundreds) == 100);
    BOOST_TEST(welford({"welford_finalize", "plain+variance", "f32", arch}, hundreds) == 0);
  }
}

BOOST_AUTO_TEST_CASE(bf16_is_rounded_and_not_chopped) {
  for (const std::string arch : {"2201", "3002", "3510", "5102"}) {
    BOOST_TEST(model_bits({"cast", "bf16_rint", "f32", arch}, {decode(dtype::f32, 0xbf80c000).high}) == 0xbf81U);
  }
}

BOOST_AUTO_TEST_CASE(variance_reads_all_data_and_no_padding) {
  std::vector steps(64, 0.0);
  steps.resize(128, 1);
  for (const std::string arch : {"2201", "3510"}) {
    for (const std::string type : {"f16", "f32"}) {
      BOOST_TEST(welford({"welford_update", "mean", type, arch}, {{steps}, 64}) == 0.5);
      BOOST_TEST(welford({"welford_update", "variance", type, arch}, {{steps}, 64}) == 0.25);
      // The lanes beyond the 33 hold poison, which would turn either result into NaN.
      BOOST_TEST(welford({"welford_update", "lane_mean", type, arch}, {{std::vector(33, 2.0)}, 1}) == 2);
      BOOST_TEST(welford({"welford_update", "lane_deviations", type, arch}, {{std::vector(33, 2.0)}, 1}) == 0);
      BOOST_TEST(std::abs(welford({"welford_update", "mean", type, arch}, {{std::vector(33, 2.0)}, 32}) - 2) <=
                 0x1p-22);
    }
    const double deviations = welford({"welford_update", "lane_deviations", "f32", arch}, {{{4096, 4097, 4098}}, 1});
    BOOST_TEST(model_bits({"div", "default", "f32", arch}, {deviations, 3}) == 0x3f2aaaabU);
  }
}

BOOST_AUTO_TEST_CASE(the_estimates_are_reported_as_coarse) {
  BOOST_TEST(model_bits({"rsqrt", "default", "f32", "3510"}, {3}) == 0x3f13cd3aU);
  BOOST_TEST(model_bits({"reciprocal", "default", "f32", "3510"}, {3}) == 0x3eaaaaabU);
  BOOST_TEST(measurement::error_of(
                 score("1 / sqrt(x)", dtype::f32, 3, model_bits({"rsqrt", "default", "f32", "2201"}, {3}))) > 10000);
  BOOST_TEST(measurement::error_of(
                 score("1 / x", dtype::f32, 3, model_bits({"reciprocal", "default", "f32", "2201"}, {3}))) > 10000);
}

// The vendor's Lerp has both faults. The model must have them too, and the judge must say so.
BOOST_AUTO_TEST_CASE(lerp_misses_its_end_and_overflows_early) {
  const scoring_task task = task_of(*plans_matching({{"lerp"}, {"default"}, {"f32"}}).at(0));
  const auto judged = [&](const char* variant, const std::vector<double>& inputs) {
    const std::array bits{encode(dtype::f32, inputs[0]), encode(dtype::f32, inputs[1]), encode(dtype::f32, inputs[2])};
    return score_precisely(task, unit_of::result, bits, model_bits({"lerp", variant, "f32", "3510"}, inputs));
  };
  const element missed = judged("default", {0x1p25, 1, 1});
  BOOST_TEST((missed.result == 0 && missed.exact == "1" && measurement::error_of(missed) == 0x1p23));
  BOOST_TEST(judged("fused", {0x1p25, 1, 1}).result == 0x3f800000U);
  const element overflowed = judged("default", {0x1p127, 0x1p126, 4});
  BOOST_TEST((overflowed.result == 0xff800000 && std::stod(overflowed.exact) == -0x1p127 &&
              overflowed.kind == outcome::special_mismatch));
}

BOOST_AUTO_TEST_CASE(special_values_survive) {
  BOOST_TEST(model_bits({"clamp", "default", "f32", "3510"}, {NAN, -2, 3}) == 0x7fffffffU);
  for (const std::string arch : {"2201", "3510"}) {
    BOOST_TEST(model_bits({"relu", "default", "f32", arch}, {NAN}) == 0x7fffffffU);
    BOOST_TEST(model_bits({"relu", "default", "f32", arch}, {-5}) == 0U);
    BOOST_TEST(model_bits({"trunc", "default", "f32", arch}, {0x1p32}) == 0x4f800000U);
    BOOST_TEST(model_bits({"trunc", "default", "f32", arch}, {INFINITY}) == 0x7f800000U);
    BOOST_TEST(model_bits({"trunc", "default", "f32", arch}, {NAN}) == 0x7fffffffU);
    // The chips return +0 where the right value is -0.
    BOOST_TEST(
        name_of(score("trunc(x)", dtype::f32, -0.25, model_bits({"trunc", "default", "f32", arch}, {-0.25})).kind) ==
        "zero_sign");
  }
  BOOST_TEST(model_bits({"exp", "default", "f32", "2201"}, {-96}) == 0x5a9U);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(checker_faults, scratch_directory)

BOOST_AUTO_TEST_CASE(the_unit_follows_the_exact_value) {
  BOOST_TEST(measurement::error_of(score("x", dtype::f16, 1 - 0x1p-13, 0x3bfe)) == 1.75);
  BOOST_TEST(measurement::error_of(score("x", dtype::f16, 1, 0x3bfe)) == 1);
  // Two steps below 1 are 1 ULP, and one step is 0.5. Neither hides: both count as misrounded.
  BOOST_TEST(name_of(score("x", dtype::f16, 1, 0x3bfe).kind) == "misrounded");
  BOOST_TEST(measurement::error_of(score("x", dtype::f16, 1, 0x3bff)) == 0.5);
  BOOST_TEST(name_of(score("x", dtype::f16, 1, 0x3bff).kind) == "misrounded");
}

BOOST_AUTO_TEST_CASE(a_nan_on_either_side_fails_at_any_index) {
  write_values("twos.bin", dtype::f32, std::vector(1001, 2.0));
  for (const std::size_t index : {0, 500, 1000}) {
    std::vector values(1001, 2.0);
    values[index] = NAN;
    write_values("nan.bin", dtype::f32, values);
    for (const std::string verdict :
         {"", "--max-ulp 1e30", "--standard mixed", "--standard mere-mare", "--atol 1e30"}) {
      BOOST_TEST(ends_with(shell("ulpgate check --dtype f32 --golden twos.bin --actual nan.bin " + verdict), 1,
                           {"special_mismatches 1;"}));
      BOOST_TEST(ends_with(shell("ulpgate check --dtype f32 --golden nan.bin --actual twos.bin " + verdict), 1,
                           {"special_mismatches 1;"}));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_exact_value_is_rounded_once) {
  BOOST_TEST(name_of(score("x", dtype::f16, 1 + 0x1p-11 + 0x1p-30, 0x3c01).kind) == "right");
  BOOST_TEST(name_of(score("x", dtype::bf16, 1 + 0x1p-8 + 0x1p-30, 0x3f81).kind) == "right");
  BOOST_TEST(name_of(score("exp(x)", dtype::f16, decode(dtype::f16, 0x1f79).high, 0x3c07).kind) == "right");
  BOOST_TEST(name_of(score("exp(x)", dtype::f16, decode(dtype::f16, 0x25cf).high, 0x3c17).kind) == "right");
  BOOST_TEST(name_of(score("log(x)", dtype::f16, decode(dtype::f16, 0x1d78).high, 0xc53b).kind) == "right");
  BOOST_TEST(name_of(score("x * (1 + 2 ** -70)", dtype::f16, 0x1p-25, 0x0001).kind) == "right");
  BOOST_TEST(name_of(score("x * (1 + 2 ** -70)", dtype::f16, 0x1p-25, 0x0000).kind) == "misrounded");
}

#ifdef __SSE__
BOOST_AUTO_TEST_CASE(a_host_that_flushes_changes_nothing) {
  constexpr unsigned flush_and_read_as_zero = 0x8040;
  const unsigned before = _mm_getcsr();
  _mm_setcsr(before | flush_and_read_as_zero);
  const cell measured = measure<float>([](float x) { return x < 0x1p-126F && x > 0 ? 0 : x; }, "x");
  const unsigned after = _mm_getcsr();
  const std::uint64_t product = model_bits({"mul", "default", "f32", "2201"}, {1.5, 0x1p-130});
  _mm_setcsr(before);
  BOOST_TEST((after & flush_and_read_as_zero) == flush_and_read_as_zero);
  BOOST_TEST(measured.measured.max_ulp() == 0x7fffff);
  BOOST_TEST(product == 0x000c0000U);
}
#endif

BOOST_AUTO_TEST_CASE(a_mismatch_and_a_self_comparison_do_not_pass) {
  write_values("output/output.bin", dtype::f32, std::vector(2000, 0.0));
  write_values("output/golden.bin", dtype::f32, std::vector(2000, 1.0));
  BOOST_TEST(ends_with(shell("ulpgate check --dtype f32 --actual output/output.bin --golden output/golden.bin"), 1,
                       {"all zeros"}));
  BOOST_TEST(ends_with(
      shell("ln -s output/golden.bin link.bin; ulpgate check --dtype f32 --actual link.bin --golden output/golden.bin"),
      2, {"link.bin", "both"}));
}

BOOST_AUTO_TEST_CASE(nothing_measured_is_no_pass_and_the_oracle_does_not_overflow) {
  write("empty.bin", "");
  BOOST_TEST(ends_with(shell("ulpgate check --op exp --dtype f32 --input empty.bin --actual empty.bin"), 2,
                       {"empty.bin", "empty"}));
  BOOST_TEST(ends_with(shell("ulpgate run --op clamp --arch 2201"), 2, {"no cell matches", "3510"}));
  BOOST_TEST(name_of(score("4 * exp2(x)", dtype::f32, 2147483647, 0x7f800000).kind) == "right");
  BOOST_TEST(name_of(score("4 * 2 ** x", dtype::f32, 2147483647, 0x7f7fffff).kind) == "special_mismatches");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
