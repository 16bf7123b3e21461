// The rounding routine and the 16-bit types. The other side of each property is the reference's own rounding.
#include <bit>
#include <cmath>

#include "impl/lanes/run_lanes.h"
#include "impl/numeric/float16.h"
#include "reference/interval/real.h"
#include "validation/sweep/random.h"
#include "validation/tests/support.h"

namespace ulpgate::test {
namespace {

using reference::direction;

constexpr std::pair<rounding, direction> modes[] = {
    {rounding::nearest_even, direction::rint}, {rounding::down, direction::floor},
    {rounding::up, direction::ceil},           {rounding::nearest_away, direction::round},
    {rounding::toward_zero, direction::trunc}, {rounding::odd, direction::odd}};

// Any float, often with few low bits so that ties occur.
std::uint32_t random_float_bits(random_stream& random) {
  const auto bits = static_cast<std::uint32_t>(random.bits());
  return bits & (~0U << random.below(24));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(numeric)

BOOST_AUTO_TEST_CASE(a_double_rounds_once) {
  BOOST_TEST(half(1 + 0x1p-11 + 0x1p-30).bits() == 0x3c01);
  BOOST_TEST(half(65520 - 0x1p-20).bits() == 0x7bff);
  BOOST_TEST(half(0x1p-25 + 0x1p-60).bits() == 0x0001);
  BOOST_TEST(bfloat16(1 + 0x1p-8 + 0x1p-30).bits() == 0x3f81);
}

BOOST_AUTO_TEST_CASE(ties_overflow_and_nan) {
  BOOST_TEST(half(65520.0).bits() == 0x7c00);
  BOOST_TEST(half(0x1p-25).bits() == 0x0000);
  BOOST_TEST(half(-0x1p-30).bits() == 0x8000);
  BOOST_TEST(half(2049).bits() == 0x6800);
  BOOST_TEST(half(-2051).bits() == 0xe802);
  BOOST_TEST(half(std::nan("")).bits() == 0x7fff);
  BOOST_TEST(bfloat16(std::bit_cast<float>(0xbf80c000U)).bits() == 0xbf81);
  BOOST_TEST(bfloat16(std::bit_cast<float>(0x7f800001U)).bits() == 0x7fff);
  BOOST_TEST(bfloat16(INT64_MIN).bits() == 0xdf00);
}

BOOST_AUTO_TEST_CASE(half_converts_implicitly_and_keeps_its_type) {
  const half from_bool = false;
  half sum = 2048;
  sum += 1;
  static_assert(std::is_same_v<decltype(sum * sum), half> && std::is_same_v<decltype(sum * 2.0F), float>);
  BOOST_TEST(static_cast<float>(sum) == 2048.0F);
  BOOST_TEST(static_cast<float>(half(1) / half(3)) == 0x1.554p-2F);
  BOOST_TEST((-from_bool).bits() == 0x8000);
}

BOOST_AUTO_TEST_CASE(every_16_bit_value_widens_exactly) {
  for (std::uint32_t bits = 0; bits < 0x10000; ++bits) {
    const auto narrow = static_cast<std::uint16_t>(bits);
    BOOST_TEST_REQUIRE(encode(dtype::f32, half::from_bits(narrow)) ==
                       encode(dtype::f32, decode(dtype::f16, bits).high));
    BOOST_TEST_REQUIRE(encode(dtype::f32, bfloat16::from_bits(narrow)) ==
                       encode(dtype::f32, decode(dtype::bf16, bits).high));
  }
}

BOOST_AUTO_TEST_CASE(every_mode_agrees_with_the_reference) {
  random_stream random(10);
  for (int turn = 0; turn < 20000; ++turn) {
    const auto significand = static_cast<double>((random.bits() >> 11) & (~0ULL << random.below(53)));
    const double value = std::ldexp(turn % 2 == 0 ? significand : -significand,
                                    turn % 3 == 0 ? random.between(-210, 80) : random.between(-82, -33));
    for (const auto& [type, format] :
         {std::pair{dtype::f16, binary16}, {dtype::bf16, brain16}, {dtype::f32, binary32}}) {
      for (const auto& [mode, same] : modes) {
        const double expected =
            reference::quantize(value, format_of(type).precision, format_of(type).max_exponent, same);
        BOOST_TEST_REQUIRE(
            convert_bits(format, binary64, std::bit_cast<std::uint64_t>(value), mode) == encode(type, expected),
            value << " to " << name_of(type));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(vector_casts_equal_the_rounding_routine) {
  random_stream random(11);
  std::vector<std::uint32_t> inputs(20001);
  for (std::uint32_t& bits : inputs) bits = random_float_bits(random);
  const auto check = [&](dtype to, dtype from, rounding mode, const auto& expected) {
    std::vector<std::uint32_t> results(inputs.size());
    run_lanes({opcode::cast, to, from, mode}, results.data(), {{{inputs.data()}}}, inputs.size());
    for (std::size_t at = 0; at < inputs.size(); ++at)
      BOOST_TEST_REQUIRE(bits_at(to, results.data(), at) == expected(inputs[at]), hex_of(from, inputs[at]));
  };
  for_each_isa([&] {
    for (const auto& entry : modes) {
      const rounding mode = entry.first;
      check(dtype::f16, dtype::f32, mode,
            [&](std::uint32_t bits) { return convert_bits(binary16, binary32, bits, mode); });
      if (mode == rounding::odd) continue;  // Only half has it.
      check(dtype::bf16, dtype::f32, mode,
            [&](std::uint32_t bits) { return convert_bits(brain16, binary32, bits, mode); });
      check(dtype::f32, dtype::i32, mode,
            [&](std::uint32_t bits) { return convert_integer(binary32, static_cast<std::int32_t>(bits), mode); });
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace ulpgate::test
