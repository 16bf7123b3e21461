#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

// (e^2x - 1) / (e^2x + 1). Near 0 the numerator cancels, and below 2^-26 in magnitude the result is 0.
lane_values tanh_by_exp(const lane_values& x) {
  const lane_values power = (x * 2).exp();
  return (power - 1) / (power + 1);
}

lane_values tanh(const lane_values& x) { return tanh_by_exp(x.at_most(8.8).at_least(-8.8)); }

// A polynomial below 0.55, where the quotient would cancel.
lane_values compensated_tanh(const lane_values& x) {
  const lane_values square = x * x;
  const lane_values series =
      (square * 0.0157296831 + -0.0523029624).times_plus(square, 0.133152977).times_plus(square, -0.333327681) * square;
  return x.abs().where(CMPMODE::LT, 0.55, series.times_plus(x, x), tanh_by_exp(x.at_most(20)));
}

}  // namespace

math_recipe recipes::Tanh(const architecture& /*arch*/, const math_options& options) {
  return {.sequence = options.precise ? compensated_tanh : tanh,
          .temporaries = in_floats(options.type == dtype::f16 ? 2 : 1, options)};
}

}  // namespace ulpgate
