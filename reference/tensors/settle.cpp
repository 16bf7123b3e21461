#include "reference/tensors/settle.h"

#include <bit>

#include "reference/tensors/ball_stages.h"
#include "reference/tensors/interval_stages.h"

namespace ulpgate::reference {
namespace {

class settler {
 public:
  explicit settler(const result_grid& grid)
      : is_whole_(grid.is_whole),
        beyond_(std::ldexp(2, grid.is_whole ? 64 : grid.max_exponent)),
        smallest_normal_(std::ldexp(2, -grid.max_exponent)),
        places_in_binade_(std::ldexp(1, grid.precision - 1)) {}

  bool settles(double value, double radius) const {
    if (radius == 0 || std::isnan(value)) return true;
    const double size = std::abs(value);
    if (size - radius > beyond_) return true;
    const auto binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & (0x7ffULL << 52));
    const double to_places = is_whole_ ? 1 : places_in_binade_ / std::max(binade, smallest_normal_);
    const double places = size * to_places;
    // Half the bound, since the real value may lie in the binade below.
    return radius * to_places <= 0x1p-9 && std::abs(places - std::floor(places) - 0.5) > radius * to_places;
  }

  template <class Real>
  std::optional<double> settled(const interval<Real>& z) const {
    if (z.unknown) return {};
    if (z.is_special()) return static_cast<double>(z.low);
    const double low = nearest_double(z.low);
    const double high = nearest_double(z.high);
    if (low > beyond_ || high < -beyond_) return low > 0 ? low : high;
    if (z.is_point() && z.low == low) return low;
    const double centre = low == high ? low : low < 0 && high > 0 ? 0 : (low + high) / 2;
    const double radius = (high - low + std::abs(centre) * 0x1p-51) + 0x1p-999;
    if (settles(centre, radius)) return centre;
    // Closer to a tie than a double can tell. The next double on its side stands for it.
    const bool has_side = z.low > low || z.high < low;
    if (low != high || !has_side || (is_whole_ && radius > 0x1p-9)) return {};
    return settles(low, 0x1p-999) ? low : std::nextafter(low, z.low > low ? HUGE_VAL : -HUGE_VAL);
  }

 private:
  template <class Real>
  static double nearest_double(const Real& x) {
    const double size = abs(x) > 0x1p1000 ? 0x1p1000 : abs(x) < 0x1p-1000 ? 0 : static_cast<double>(abs(x));
    return signbit(x) ? -size : size;
  }

  bool is_whole_;
  double beyond_;
  double smallest_normal_;
  double places_in_binade_;
};

}  // namespace

settled_values settle(const staged_call& call, const result_grid& grid) {
  const settler judge(grid);
  ball_tensor balls = evaluate_in_balls(call);
  interval_stages<double> in_double(call);
  interval_stages<long_real> in_long(call);
  interval_stages<longest_real> in_longest(call);
  for (std::uint64_t at = 0; at < balls.values.size(); ++at) {
    if (judge.settles(balls.values[at], balls.radii[at])) continue;
    // Where a ball has a bound, a double interval has no better one.
    std::optional<double> value = std::isfinite(balls.radii[at]) ? std::nullopt : judge.settled(in_double.result(at));
    if (!value) value = judge.settled(in_long.result(at));
    if (!value) {
      const interval<longest_real> last = in_longest.result(at);
      value = judge.settled(snapped(last).value_or(last));
    }
    if (!value) return {std::move(balls.values), at};
    balls.values[at] = *value;
  }
  return {std::move(balls.values)};
}

}  // namespace ulpgate::reference
