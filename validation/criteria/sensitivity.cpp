#include "validation/criteria/sensitivity.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "validation/score/units.h"
#include "validation/sweep/random.h"

namespace ulpgate {
namespace {

constexpr int most_draws = 64;
// After 8 draws, more of them seldom widen an allowance even 4 times. An error of 64 times its allowance is given up.
constexpr int draws_before_giving_up = 8;
constexpr double hopeless_excess = 64;
// A relative move far below any rounding. If it changes a result a quarter as much as an ordinary move does, the result
// sits on a jump and not on a slope, and the change says nothing about cancellation.
constexpr double jump_probe = 0x1p-44;

// Every other draw moves equal values equally, which keeps ties. The others find the slope at constant data.
input_move random_move(int draw, double size) {
  return [draw, size](std::uint64_t position, double value) {
    const std::uint64_t identity = draw % 2 == 0 ? std::bit_cast<std::uint64_t>(value) : position;
    random_stream random(random_stream(draw).bits() ^ identity);
    const double share = random.uniform(0.75, 1.25);
    return value * (1 + (random.below(2) == 0 ? size : -size) * share);
  };
}

// Once a running sum's last place exceeds the spread of its terms, they all round the same way. A float sum of n such
// terms in sequence is then off by up to n / 2 ULP, and not by the square root of that.
bool rounds_one_way(const launch_values& launch) {
  const std::vector<double>& values = launch.largest_input;
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / count) <= static_cast<double>(launch.longest_sum) * std::abs(mean) * 0x1p-27;
}

// A long float sum in sequence also absorbs terms below its last place. This is how many ULPs that costs the sum of
// the input's squares or magnitudes, at the most.
double absorbed_ulps(const launch_values& launch) {
  const std::vector<double>& values = launch.largest_input;
  double most = 0;
  for (std::size_t first = 0; first + launch.longest_sum <= values.size(); first += launch.longest_sum) {
    for (const bool squares : {true, false}) {
      float rounded = 0;
      double exact = 0;
      for (const double value : std::span(values).subspan(first, launch.longest_sum)) {
        const auto term = static_cast<float>(squares ? value * value : std::abs(value));
        rounded += term;
        exact += term;
      }
      if (std::isfinite(rounded) && exact != 0) most = std::max(most, std::abs(rounded - exact) / exact * 0x1p24);
    }
  }
  return most;
}

class allowance_search {
 public:
  allowance_search(const launch_values& launch, const working_precision& working)
      : launch_(launch),
        result_type_(launch.type),
        has_scale_(!launch.given_scales.empty() && !is_integer(result_type_)),
        type_(has_scale_ ? result_type_ : working.for_result(result_type_)),
        ulps_(ordinary_ulps(type_)),
        allowances_(exact().size()) {
    // An integer result gets an allowance only if it may be a rounded float. Where the inputs can move only by whole
    // ULPs of their type, the moves are too coarse to show that.
    if (is_integer(result_type_) && (!working.rounds_floats || launch.least_move)) return;
    for (std::size_t at = 0; at < exact().size(); ++at) {
      if (std::isfinite(error(at)) && error(at) > plain_allowance(result_type_, exact()[at]) * (1 - 0x1p-20))
        open_.push_back(at);
    }
  }

  std::vector<double> run() && {
    if (open_.empty()) return std::move(allowances_);
    const double own_ulps = allow_for_long_sums();
    if (is_integer(result_type_)) {
      for (int draw = 0; draw < most_draws && !open_.empty(); ++draw) follow_integers(draw);
      return std::move(allowances_);
    }
    for (const std::size_t at : open_) {
      const double size = std::abs(has_scale_ ? launch_.given_scales[at] : exact()[at]);
      allowances_[at] = cancellation_allowance(type_, size, own_ulps);
    }
    for (int draw = 0; draw < most_draws && !has_scale_ && !open_.empty(); ++draw) follow_floats(draw);
    return std::move(allowances_);
  }

 private:
  const std::vector<double>& exact() const { return launch_.exact; }
  const std::vector<double>& results() const { return launch_.results; }
  // What the moved values are compared with. A subject that stands in for its reference is compared with itself.
  const std::vector<double>& unmoved() const { return launch_.least_move ? results() : exact(); }
  double error(std::size_t at) const { return std::abs(results()[at] - exact()[at]); }
  double move_size() const {
    return std::max(std::ldexp(ulps_, -format_of(type_).precision), launch_.least_move.value_or(0));
  }
  void widen(std::size_t at, double scale) {
    allowances_[at] = std::max(allowances_[at], cancellation_allowance(type_, scale, ulps_));
  }

  std::vector<double> moved_by(int draw, double size) const { return launch_.evaluate(random_move(draw, size)); }

  // A float sum in sequence is sound, and on some data it loses more than ordinary roundings do. Widens the moves for
  // that, and returns the ULPs that a result may be off by for its own size.
  double allow_for_long_sums() {
    const double one_way_ulps = static_cast<double>(launch_.longest_sum) / 2;
    if (type_ != dtype::f32 || one_way_ulps <= ulps_) return ulps_;
    const bool is_one_way = rounds_one_way(launch_);
    // Roundings that go both ways add up as a random walk. The ordinary allowance covers that up to 2^17 terms.
    const double walk_ulps = ulps_ * std::sqrt(std::max(static_cast<double>(launch_.longest_sum) * 0x1p-17, 1.0));
    // The subject sums other terms than absorbed_ulps does. The factor of 4 leaves room for that.
    const double own_ulps =
        is_one_way ? one_way_ulps : std::min(std::max(4 * absorbed_ulps(launch_), walk_ulps), one_way_ulps);
    if (own_ulps <= ulps_ || !(has_scale_ || joins_inputs())) return ulps_;
    ulps_ = is_one_way ? one_way_ulps : walk_ulps;
    return own_ulps;
  }

  // Whether each open result depends on several inputs: it changes when either of two random halves of them is moved.
  bool joins_inputs() const {
    const auto with_half_moved = [&](std::uint64_t half) {
      return launch_.evaluate([&](std::uint64_t position, double value) {
        return random_stream(position).below(2) == half ? value * (1 + 0x1p-6) : value;
      });
    };
    const std::vector<double> first = with_half_moved(0);
    const std::vector<double> second = with_half_moved(1);
    return std::ranges::all_of(
        open_, [&](std::size_t at) { return first[at] != unmoved()[at] && second[at] != unmoved()[at]; });
  }

  void follow_floats(int draw) {
    const std::vector<double> moved = moved_by(draw, move_size());
    const std::vector<double> barely_moved = launch_.least_move ? unmoved() : moved_by(draw, jump_probe);
    std::erase_if(open_, [&](std::size_t at) {
      const double change = std::abs(moved[at] - unmoved()[at]);
      if (4 * std::abs(barely_moved[at] - unmoved()[at]) <= change) widen(at, change / move_size());
      return error(at) < allowances_[at] ||
             (draw >= draws_before_giving_up && error(at) > hopeless_excess * allowances_[at]);
    });
  }

  void follow_integers(int draw) {
    const std::vector<double> moved = moved_by(2 * draw, move_size());
    std::erase_if(open_, [&](std::size_t at) {
      const bool is_neighbour = error(at) <= 1 + 8 * move_size() * std::abs(exact()[at]);
      const auto [low, high] = std::minmax({std::rint(exact()[at]), std::rint(moved[at])});
      if (is_neighbour && results()[at] >= low && results()[at] <= high) allowances_[at] = error(at) + 0.25;
      return !is_neighbour || allowances_[at] != 0;
    });
  }

  const launch_values& launch_;
  dtype result_type_;
  bool has_scale_;
  dtype type_;
  double ulps_;
  std::vector<double> allowances_;
  std::vector<std::size_t> open_;  // The results that nothing explains so far.
};

}  // namespace

std::vector<double> cancellation_allowances(const launch_values& launch, const working_precision& working) {
  return allowance_search(launch, working).run();
}

}  // namespace ulpgate
