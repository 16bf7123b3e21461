#include "reference/series.h"

#include <Eigen/Core>

#include "reference/interval/multiprecision.h"

template <class Real>
struct Eigen::NumTraits<ulpgate::reference::interval<Real>> : GenericNumTraits<ulpgate::reference::interval<Real>> {
  enum : std::uint8_t { RequireInitialization = 1, ReadCost = 10, AddCost = 100, MulCost = 100 };
};

namespace ulpgate::reference {
namespace {

template <class Real>
auto as_array(const std::vector<double>& values) {
  return Eigen::Map<const Eigen::ArrayXd>(values.data(), std::ssize(values)).unaryExpr([](double value) {
    return interval<Real>(Real(value));
  });
}

template <class Terms>
auto sum_of(const Terms& terms) {
  return terms.redux([](const auto& a, const auto& b) { return a + b; });
}

double total_count(const groups& data) {
  double total = data.counts.empty() ? static_cast<double>(data.means.size()) : 0;
  for (const double count : data.counts) total += count;
  return total;
}

double divisor_of(statistic which, double total) {
  return which == statistic::sum || which == statistic::squared_deviations ? 1
         : which == statistic::corrected_variance                          ? total - 1
                                                                           : total;
}

}  // namespace

// Two passes. Deviations are taken as n x - sum, which is exact, so the one rounding is the last division.
template <class Real>
interval<Real> enclose_statistic(statistic which, const groups& data) {
  using number = interval<Real>;
  const bool grouped = !data.counts.empty();
  const auto weighted_sum = [&](const auto& terms) -> number {
    return grouped ? sum_of(terms * as_array<Real>(data.counts)) : sum_of(terms);
  };
  const Eigen::Array<number, Eigen::Dynamic, 1> means = as_array<Real>(data.means);
  const number n = Real(total_count(data));
  const number divisor = Real(divisor_of(which, total_count(data)));

  const number sum = weighted_sum(means);
  if (which == statistic::sum || which == statistic::mean) return sum / divisor;
  const number between = weighted_sum(means.unaryExpr([&](const number& x) {
    const number deviation = magnitude_of(n * x - sum);
    return deviation * deviation;
  }));
  const number within = grouped ? sum_of(as_array<Real>(data.deviations)) : number();
  return (between + within * n * n) / (divisor * n * n);
}

template interval<long_real> enclose_statistic(statistic, const groups&);
template interval<longest_real> enclose_statistic(statistic, const groups&);

// From left to right in double, so that every host gets the same scale.
double scale_of(statistic which, const groups& data) {
  const bool second_order = which != statistic::sum && which != statistic::mean;
  double scale = 0;
  for (std::size_t at = 0; at < data.means.size(); ++at) {
    const double size = std::abs(data.means[at]);
    scale += (data.counts.empty() ? 1 : data.counts[at]) * (second_order ? size * size : size);
    if (second_order && !data.counts.empty()) scale += data.deviations[at];
  }
  return scale / divisor_of(which, total_count(data));
}

}  // namespace ulpgate::reference
