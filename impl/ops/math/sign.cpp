#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

// A NaN gives 0, and so does either zero.
lane_values sign(const lane_values& x) { return x.where(CMPMODE::GT, 0, 1, x.where(CMPMODE::LT, 0, -1, 0)); }

}  // namespace

math_recipe recipes::Sign(const architecture& /*arch*/, const math_options& /*options*/) {
  return {.sequence = sign, .half_in_float = false, .temporaries = 3, .rereads_source = true};
}

}  // namespace ulpgate
