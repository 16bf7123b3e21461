#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

// A rational function of degree 11 over 10.
lane_values erf(const lane_values& given) {
  const lane_values x = given.at_most(3.92).at_least(-3.92);
  const lane_values s = x * x;
  const lane_values above =
      ((((s * 0.053443748819 + 7.5517016694) * s + 101.62808918) * s + 1393.8061484) * s + 5063.7915060) * s +
      29639.384698;
  const lane_values below =
      ((((s + 31.212858877) * s + 398.56963806) * s + 3023.1248150) * s + 13243.365831) * s + 26267.224157;
  return x * above / below;
}

}  // namespace

math_recipe recipes::Erf(const architecture& arch, const math_options& options) {
  return {.sequence = erf,
          .narrowing = arch.casts == cast_generation::atlas_a2 ? RoundMode::CAST_ROUND : RoundMode::CAST_NONE,
          .temporaries = in_floats(options.type == dtype::f16 ? 4 : 3, options)};
}

}  // namespace ulpgate
