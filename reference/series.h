// The references of the ops that reduce many values to one.
#pragma once

#include <cstdint>
#include <vector>

#include "reference/interval/interval.h"

namespace ulpgate::reference {

// Groups of samples, each known by its count, mean and sum of squared deviations.
// Without counts and deviations, each group is one sample.
struct groups {
  std::vector<double> means;
  std::vector<double> counts;
  std::vector<double> deviations;
};

enum class statistic : std::uint8_t { sum, mean, squared_deviations, variance, corrected_variance };

// Defined for long_real and longest_real.
template <class Real>
interval<Real> enclose_statistic(statistic which, const groups& data);

// The size of the inputs in the statistic's units: the same statistic of their magnitudes, about zero.
double scale_of(statistic which, const groups& data);

}  // namespace ulpgate::reference
