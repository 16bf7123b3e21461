#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

lane_values log(const lane_values& x) { return x.apply(api::Ln); }

}  // namespace

math_recipe recipes::Log(const architecture& /*arch*/, const math_options& /*options*/) {
  return {.sequence = log, .half_in_float = false};
}

}  // namespace ulpgate
