#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

// pi in pieces whose products with a small whole number are exact.
constexpr double pi_parts[] = {3.140625, 0.0009670257568359375, 6.2771141529083251953125e-7, 1.2164491636212915e-10,
                               -1.0290623200529979e-13};
constexpr double inverse_pi = 0.3183098733425140380859375;

// (-1)^turns sin(rest), by an odd polynomial of degree 9.
lane_values sine_of_rest(const lane_values& rest, const lane_values& turns) {
  const lane_values square = rest * rest;
  const lane_values parity = (turns * 0.5).whole(RoundMode::CAST_FLOOR) * 4 + turns * -2 + 1;
  return ((((square * 2.604926501e-6 + -0.0001980894471) * square + 0.008333049340) * square + -0.1666665792) * square +
          1) *
         rest * parity;
}

lane_values turns_of_sin(const lane_values& x) {
  return (x * inverse_pi)
      .whole(x.arch().library == workplace::registers ? RoundMode::CAST_RINT : RoundMode::CAST_ROUND);
}

lane_values rest_of_sin(const lane_values& x, const lane_values& turns) {
  return x - turns * pi_parts[0] - turns * pi_parts[1] - turns * pi_parts[2] - turns * pi_parts[3];
}

lane_values sin(const lane_values& x) {
  const lane_values turns = turns_of_sin(x);
  return sine_of_rest(rest_of_sin(x, turns), turns);
}

lane_values turns_of_cos(const lane_values& x) { return (x * inverse_pi + 0.5).whole(RoundMode::CAST_RINT); }

lane_values rest_of_cos(const lane_values& x, const lane_values& turns) {
  constexpr double half_pi[] = {1.57079637050628662109375, -0.00000004371139000189375};
  const lane_values leading = x - turns * pi_parts[0] - turns * pi_parts[1] + half_pi[0];
  return leading - turns * pi_parts[2] - turns * pi_parts[3] - turns * pi_parts[4] + half_pi[1];
}

lane_values cos(const lane_values& x) {
  const lane_values turns = turns_of_cos(x);
  return sine_of_rest(rest_of_cos(x, turns), turns).at_most(1).at_least(-1);
}

// A float source that may be reused holds the reduced argument, in place of a temporary.
math_recipe recipe_of(lane_sequence* sequence, lane_sequence* rest, const math_options& options) {
  if (options.type == dtype::f16) return {.sequence = sequence, .temporaries = in_floats(4, options)};
  if (!options.reuse_source) return {.sequence = sequence, .temporaries = 3};
  return {.sequence = sequence, .temporaries = 2, .rereads_source = true, .left_in_source = rest};
}

}  // namespace

math_recipe recipes::Sin(const architecture& /*arch*/, const math_options& options) {
  return recipe_of(
      sin, [](const lane_values& x) { return rest_of_sin(x, turns_of_sin(x)); }, options);
}

math_recipe recipes::Cos(const architecture& /*arch*/, const math_options& options) {
  return recipe_of(
      cos, [](const lane_values& x) { return rest_of_cos(x, turns_of_cos(x)); }, options);
}

}  // namespace ulpgate
