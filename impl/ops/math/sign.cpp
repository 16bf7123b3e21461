#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

// A NaN gives 0, and so does either zero.
lane_values sign(const lane_values& x) { return x.where(CMPMODE::GT, 0, 1, x.where(CMPMODE::LT, 0, -1, 0)); }

// Only int64_t is offered. The library selects as above, which gives the same integers.
void sign_of_integers(const core& state, const math_call& call) {
  const std::int64_t highest = 1, lowest = -1;
  std::byte* result = call.result.data;
  state.run(state.select({api::Min, dtype::i64, dtype::i64}), result, {{{call.source.data}, {&highest, true}}},
            call.count);
  state.run(state.select({api::Max, dtype::i64, dtype::i64}), result, {{{result}, {&lowest, true}}}, call.count);
}

}  // namespace

math_recipe recipes::Sign(const architecture& /*arch*/, const math_options& /*options*/) {
  return {.sequence = sign,
          .of_integers = sign_of_integers,
          .half_in_float = false,
          .temporaries = 3,
          .rereads_source = true};
}

}  // namespace ulpgate
