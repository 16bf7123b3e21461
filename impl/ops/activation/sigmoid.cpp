// Sigmoid, and the functions that are built like it.
#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

lane_values one_plus_exp_of_negated(const lane_values& x) { return (x * -1).exp() + 1; }
lane_values sigmoid(const lane_values& x) { return x.apply(api::Div, 1, one_plus_exp_of_negated(x)); }
lane_values silu(const lane_values& x) { return x / one_plus_exp_of_negated(x); }

// The tanh form, written as x sigmoid(y) so that no Exp overflows.
lane_values gelu(const lane_values& x) {
  const lane_values y = (x + x * (x * x) * 0.044715) * 1.5957691216057308;
  return x / one_plus_exp_of_negated(y.abs()) * y.at_most(0).exp();
}

}  // namespace

math_recipe recipes::Sigmoid(const architecture& arch, const math_options& options) {
  return {.sequence = sigmoid,
          .half_in_float = arch.library == workplace::registers,
          .temporaries = 1,
          .least_piece = static_cast<std::uint32_t>(block_bytes / size_of(options.type))};
}

math_recipe recipes::Silu(const architecture& /*arch*/, const math_options& /*options*/) {
  return {.sequence = silu, .half_in_float = false, .rereads_source = true};
}

math_recipe recipes::Gelu(const architecture& /*arch*/, const math_options& options) {
  const bool widens = options.precise && options.type == dtype::f16;
  return {.sequence = gelu, .half_in_float = widens, .temporaries = widens ? in_floats(3, options) : 2};
}

}  // namespace ulpgate
