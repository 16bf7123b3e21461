// Inputs that look for trouble in Lerp and Welford. They are the same on every architecture.
#pragma once

#include "validation/suite/series.h"

namespace ulpgate {

// Weights inside, at and beyond 0 and 1, and weights that make the result cancel.
void add_lerp_samples(input_table& table, std::size_t rows);

enum class welford_path : std::uint8_t { plain, tail, counts };

// Turns drawn values into the means of lanes, with counts that take the given path.
void give_counts(welford_path path, series& sample, random_stream& random);
void give_lanes(bool one_lane, series& sample, random_stream& random);

std::vector<series> finalize_hazards(welford_path path, workplace library);
std::vector<series> update_hazards();

}  // namespace ulpgate
