#include "validation/tensors/data_families.h"

#include <cmath>

#include "validation/score/encoding.h"

namespace ulpgate {

const char* name_of(data_family family) {
  switch (family) {
    case data_family::everyday: break;
    case data_family::large_mean: return "large mean with small variance";
    case data_family::constant: return "constant data";
    case data_family::cancelling: return "cancelling pairs";
    case data_family::outliers: return "rare outliers";
    case data_family::mixed_magnitudes: return "mixed magnitudes";
  }
  return "everyday values";
}

std::vector<double> draw_values(dtype input, dtype result, std::size_t length, data_family family,
                                random_stream& random) {
  std::vector<double> values;
  const double level = random.uniform(1, result == dtype::f16 ? 6 : 1000);
  const double last_place = std::ldexp(level, 1 - format_of(input).precision);
  for (std::size_t at = 0; at < length; ++at) {
    double value = random.bell();
    switch (family) {
      case data_family::everyday: break;
      case data_family::large_mean: value = level + 8 * last_place * value; break;
      case data_family::constant: value = level; break;
      case data_family::cancelling: value = at % 2 == 0 ? level * value / 3 : last_place * value - values.back(); break;
      case data_family::outliers: value *= random.below(200) == 0 ? 300 : 1; break;
      case data_family::mixed_magnitudes: value = std::ldexp(value, random.between(-12, 4)); break;
    }
    values.push_back(nearest_in(input, value));
  }
  // std::shuffle differs from one standard library to another.
  for (std::size_t at = length; family == data_family::cancelling && at > 1; --at)
    std::swap(values[at - 1], values[random.below(at)]);
  return values;
}

}  // namespace ulpgate
