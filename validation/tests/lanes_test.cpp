// The instructions, against integer algorithms, the vendor's vectors, and each other across instruction sets.
#include <cfenv>
#include <cmath>
#include <map>

#include "impl/lanes/run_lanes.h"
#include "validation/suite/run.h"
#include "validation/sweep/inputs.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

// Arm's tables in integers: each gives an estimate in 512ths, from 256 to 511.
int reciprocal_entry(int cell) { return ((1 << 19) / (2 * (256 + cell) + 1) + 1) / 2; }

int root_entry(int cell, bool upper_half) {
  const std::int64_t midpoint = std::int64_t{upper_half ? 2 : 1} * (2 * (128 + cell) + 1);
  std::int64_t root = 512;
  while (midpoint * (root + 1) * (root + 1) < (1 << 28)) ++root;
  return static_cast<int>((root + 1) / 2);
}

double arm_estimate(bool root, double x) {
  if (x == 0 || !std::isfinite(x) || (root && x < 0)) return root ? 1 / std::sqrt(x) : 1 / x;
  const int exponent = std::ilogb(x);
  const double fraction = std::ldexp(std::abs(x), -exponent) - 1;
  if (!root) return std::copysign(std::ldexp(reciprocal_entry(static_cast<int>(fraction * 256)), -9 - exponent), x);
  return std::ldexp(root_entry(static_cast<int>(fraction * 128), (exponent & 1) != 0), -9 - (exponent >> 1));
}

double f32(std::uint32_t bits) { return decode(dtype::f32, bits).high; }

}  // namespace

BOOST_AUTO_TEST_SUITE(lanes)

BOOST_AUTO_TEST_CASE(estimates_are_frecpe_and_frsqrte) {
  for (const dtype type : {dtype::f16, dtype::f32}) {
    // Every table entry of every binade, and for float subnormals of every length.
    input_table inputs({type});
    for (std::uint64_t bits = 0; bits < (type == dtype::f16 ? 1 << 16 : 1 << 17); ++bits) {
      inputs.add_bits(std::array{type == dtype::f16 ? bits : bits << 15 | bits * 7919 % 32768});
      if (type == dtype::f32) inputs.add_bits(std::array{bits * 61 >> bits % 23});
    }
    for_each_isa([&] {
      for (const bool root : {false, true}) {
        const subject estimate = [&](std::uint64_t, std::size_t count, std::span<const void* const> in, void* out) {
          run_lanes({root ? opcode::rsqrt_estimate : opcode::reciprocal_estimate, type, type}, out, {{{in[0]}}}, count);
        };
        const std::vector<std::uint64_t> results = inputs.run(estimate, type);
        std::size_t wrong = 0;
        for (std::size_t at = 0; at < results.size(); ++at)
          wrong += results[at] != encode(type, arm_estimate(root, decode(type, inputs.bits(at, 0)).high)) ? 1 : 0;
        BOOST_TEST(wrong == 0U, wrong << " of " << name_of(type) << (root ? " rsqrt" : " reciprocal"));
      }
    });
  }
}

BOOST_AUTO_TEST_CASE(results_that_double_rounding_gets_wrong) {
  BOOST_TEST(model_bits({"exp", "default", "f16", "2201"}, {decode(dtype::f16, 0x1f79).high}) == 0x3c07U);
  BOOST_TEST(model_bits({"exp", "default", "f16", "2201"}, {decode(dtype::f16, 0x25cf).high}) == 0x3c17U);
  BOOST_TEST(model_bits({"ln", "default", "f16", "2201"}, {decode(dtype::f16, 0x1d78).high}) == 0xc53bU);
}

BOOST_AUTO_TEST_CASE(floats_widened_from_bf16_give_what_they_give_among_others) {
  std::vector<std::uint32_t> inputs;
  for (std::uint32_t bits = 0; bits < 0x10000; ++bits) inputs.push_back(bits << 16);
  inputs.resize(inputs.size() + 16, 0x3f800001);
  for (const opcode code : {opcode::exp, opcode::ln, opcode::exp_subnormal, opcode::ln_subnormal}) {
    std::vector<std::uint32_t> among_others(inputs.size());
    run_lanes({.code = code, .flush = true}, among_others.data(), {{{inputs.data()}}}, inputs.size());
    std::vector<std::uint32_t> alone = among_others;
    std::fill_n(alone.begin(), 0x10000, 0);
    run_lanes({.code = code, .flush = true}, alone.data(), {{{inputs.data()}}}, 0x10000);
    BOOST_TEST((alone == among_others));
    // e^(1 + 2^-23) is 2.71828215, and the logarithm is 2^-23 - 2^-47.
    BOOST_TEST(alone.back() == (code == opcode::exp || code == opcode::exp_subnormal ? 0x402df856U : 0x33ffffffU));
  }
}

BOOST_AUTO_TEST_CASE(the_vendors_subnormal_divisions) {
  for (const std::string mode : {"precision_1ulp_ftz_false", "precision_0ulp_ftz_false"}) {
    BOOST_TEST(model_bits({"div", mode, "f32", "3510"}, {1, f32(0x8036a794)}) == 0xff15e301U);
    BOOST_TEST(model_bits({"div", mode, "f32", "3510"}, {f32(0x0014440b), f32(0x0053e3cf)}) == 0x3e775fbcU);
    BOOST_TEST(model_bits({"div", mode, "f32", "3510"}, {NAN, 1}) == 0x7fc00000U);
  }
  BOOST_TEST(model_bits({"div", "precision_1ulp_ftz_false", "f16", "3510"}, {1, NAN}) == 0x7e00U);
  BOOST_TEST(model_bits({"div", "default", "f32", "3510"}, {f32(0x0014440b), f32(0x0053e3cf)}) == 0x7fffffffU);
}

BOOST_AUTO_TEST_CASE(the_edges_of_the_software_division) {
  const auto divide = [](const char* arch, double a, double b) {
    return model_bits({"div", "precision_1ulp_ftz_false", "f32", arch}, {a, b});
  };
  BOOST_TEST(divide("3510", 0x1.8p-23, 0x1p127) == 1U);
  BOOST_TEST(divide("3510", 0x1p-23, 0x1.8p127) == 0U);
  BOOST_TEST(divide("5102", 0x1.8p-23, 0x1p127) == 0U);
  BOOST_TEST(divide("3510", 0x1p127, 0.75) == 0x7f2aaaabU);
  BOOST_TEST(divide("3510", -0x1p127, 0.25) == 0xff800000U);
}

BOOST_AUTO_TEST_CASE(architectures_differ_where_the_chips_do) {
  const auto of = [](const char* op, const char* arch, double x, const char* variant = "default") {
    return f32(model_bits({op, variant, "f32", arch}, {x}));
  };
  BOOST_TEST(of("reciprocal", "2201", 1) == 0.998046875);
  BOOST_TEST(of("reciprocal", "3510", 1) == 1);
  BOOST_TEST(of("rsqrt", "3003", 1) == 0.998046875);
  BOOST_TEST(of("rsqrt", "3003", 1, "level0") == 1);
  BOOST_TEST(of("sqrt", "2201", 0x1p-140) == 0x1p-70);
  BOOST_TEST(of("sqrt", "3510", 0x1p-140) == 0);
  BOOST_TEST(of("sqrt", "3510", 0x1p-140, "precision_1ulp_ftz_false") == 0x1p-70);
  BOOST_TEST(of("sqrt", "3510", f32(0x007fffff), "precision_1ulp_ftz_false") == 0);
  BOOST_TEST(of("reciprocal", "3510", 0x1p127, "precision_1ulp_ftz_false") == 0x1p-127);
  BOOST_TEST(of("reciprocal", "5102", 0x1p127, "precision_1ulp_ftz_false") == 0);
  BOOST_TEST(of("trunc", "2002", 3e9) == 0x1p31);
  BOOST_TEST(of("trunc", "2002", NAN) == 0);
  BOOST_TEST(of("trunc", "2201", 3e9) == 3e9);
  BOOST_TEST(model_bits({"exp", "default", "f16", "2002"}, {12}) == 0x7bffU);
  BOOST_TEST(model_bits({"exp", "inf_nan", "f16", "2002"}, {12}) == 0x7c00U);
  BOOST_TEST(model_bits({"trunc", "saturate", "f16", "2201"}, {INFINITY}) == 0x7bffU);
  BOOST_TEST(model_bits({"trunc", "saturate", "f16", "3510"}, {INFINITY}) == 0x7c00U);
  BOOST_TEST(model_bits({"rsqrt", "saturate", "f16", "3510"}, {-1}) == 0U);
  BOOST_TEST(model_bits({"abs", "default", "c32", "3510"}, {300, 0}) == 0x7c00U);
  BOOST_TEST(model_bits({"reciprocal", "default", "u64", "3510"}, {0}) == UINT64_MAX);
}

BOOST_AUTO_TEST_CASE(a_tail_touches_nothing_beyond_its_count) {
  for (std::size_t count = 0; count < 40; ++count) {
    std::vector<float> values(48, 4);
    run_lanes({opcode::sqrt}, values.data(), {{{values.data()}}}, count);
    for (std::size_t at = 0; at < values.size(); ++at) BOOST_TEST_REQUIRE(values[at] == (at < count ? 2.0F : 4.0F));
  }
}

BOOST_AUTO_TEST_CASE(every_instruction_set_gives_the_same_cells) {
  std::map<cell_key, std::tuple<std::uint64_t, double, std::uint64_t, per_outcome<std::uint64_t>>> first;
  for_each_isa([&] {
    for (const cell& one : run_suite({.filter = {.archs = {"2201", "3510"}}}).measured.cells) {
      const measurement& now = one.measured;
      const auto& [digest, max_ulp, index, counts] =
          first.try_emplace(one.key, now.digest, now.max_ulp(), now.worst.value().index, now.counts).first->second;
      BOOST_TEST((digest == now.digest && max_ulp == now.max_ulp() && index == now.worst.value().index &&
                  counts.values == now.counts.values),
                 one.key.text());
    }
  });
}

BOOST_AUTO_TEST_CASE(the_callers_rounding_mode_changes_nothing_and_survives) {
  const run_options options{.filter = {.ops = {"add", "exp", "lerp"}, .archs = {"2201"}}};
  const std::string expected = to_json(run_suite(options).measured);
  std::fesetround(FE_UPWARD);
  const results measured = run_suite(options).measured;
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  BOOST_TEST(mode == FE_UPWARD);
  BOOST_TEST((to_json(measured) == expected));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
