// Measures ops that reduce a series of values to one result.
#pragma once

#include <functional>
#include <string>

#include "reference/series.h"
#include "validation/score/measurement.h"
#include "validation/sweep/random.h"

namespace ulpgate {

struct series {
  reference::groups data;  // Its means are values of the cell's input type.
  std::size_t lanes = 0;   // How many Welford lanes raw samples are dealt into.
  std::string note;
};

constexpr const char* series_families[] = {"everyday values", "large mean with small variance",
                                           "constant data",   "cancelling pairs",
                                           "rare outliers",   "mixed magnitudes"};

// Magnitudes stay below 2^10, so that only the hazards overflow float. An f16 result gets smaller ones.
std::vector<double> draw_values(dtype input, dtype result, std::size_t length, std::size_t family,
                                random_stream& random);

struct series_task {
  dtype input = dtype::f32;
  scoring_rules rules;
  reference::statistic statistic = reference::statistic::sum;
  std::vector<std::size_t> lengths;                    // Around the op's boundaries.
  std::function<void(series&, random_stream&)> shape;  // Gives drawn values their counts, deviations or lanes.
  std::function<std::uint64_t(const series&)> compute;
};

// An element keeps this many of a series' values; its note says how many there are.
constexpr std::size_t most_stored_inputs = 32;

element score_series(const series_task& task, const series& sample);

struct scored_series {
  const series& sample;
  const element& plain;
  const element& scaled;  // Its error is in ULPs of the scale.
};

// Draws troublesome data of each length `passes` times, then climbs from the worst.
measurement sweep_series(const series_task& task, std::size_t passes,
                         const std::function<void(const scored_series&)>& observer = {});

}  // namespace ulpgate
