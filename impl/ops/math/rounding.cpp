// Trunc, Floor, Ceil and Round.
#include "impl/ops/math_recipe.h"

namespace ulpgate {
namespace {

template <RoundMode Mode>
lane_values whole(const lane_values& x) {
  return x.whole(Mode);
}

template <RoundMode Mode>
math_recipe recipe_of(const architecture& arch, const math_options& options, std::uint32_t floats) {
  if (arch.trunc == trunc_method::in_place) return {.rounding = Mode};
  return {.sequence = whole<Mode>,
          .temporaries = in_floats(floats, options),
          .writes_buffer = options.type == dtype::f16 || arch.trunc == trunc_method::through_int32};
}

}  // namespace

math_recipe recipes::Trunc(const architecture& arch, const math_options& options) {
  return recipe_of<RoundMode::CAST_TRUNC>(arch, options, 1);
}

math_recipe recipes::Ceil(const architecture& arch, const math_options& options) {
  return recipe_of<RoundMode::CAST_CEIL>(arch, options, 1);
}

math_recipe recipes::Floor(const architecture& arch, const math_options& options) {
  return recipe_of<RoundMode::CAST_FLOOR>(arch, options, options.type == dtype::f16 ? 1 : 0);
}

math_recipe recipes::Round(const architecture& arch, const math_options& options) {
  const std::uint32_t floats =
      (options.type == dtype::f16 ? 1 : 0) + (arch.trunc == trunc_method::through_int32 ? 1 : 0);
  return recipe_of<RoundMode::CAST_RINT>(arch, options, floats);
}

}  // namespace ulpgate
