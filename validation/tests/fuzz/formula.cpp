// libFuzzer target for the formula parser and the double tiers, which must agree wherever both have an answer.
#include "reference/formula/formula.h"

#include <array>
#include <cstdlib>

#include "reference/arrays/arrays.h"
#include "reference/interval/enclose.h"
#include "reference/shortcuts/expansion.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace ulpgate::reference;
  try {
    const formula parsed({reinterpret_cast<const char*>(data), size}, {"x"});
    const std::array inputs{0.0, -1.5, 0.75, 0x1p-140, 3e38, HUGE_VAL};
    array_evaluator evaluate(parsed, sine_method::sum_rule);
    const ball_array balls = evaluate(std::array{ball_array{inputs.data()}}, inputs.size());
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      const interval<double> value = enclose(parsed, std::array{exact_value{inputs[at]}});
      const double centre = balls.value[at];
      const double radius = balls.radius != nullptr ? balls.radius[at] : 0;
      const double margin = radius == 0 ? 0 : radius + std::abs(centre) * 0x1p-51;
      if (value.unknown || (!isnan(centre) && !std::isfinite(radius))) continue;
      if (value.is_nan() != isnan(centre) || value.low > centre + margin || value.high < centre - margin) std::abort();
    }
    expand(parsed, evenly_spaced(0.75, 0x1p-24, 4096), 4096);
  } catch (const formula_error&) {  // A clear refusal.
  }
  return 0;
}
