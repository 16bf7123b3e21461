// The vector passes of scoring. They decide the ordinary results of a batch and leave the rest to the judge.
//
// An error array holds floats: the error in ULPs, no_error for a result that is right and has none, or NaN for a
// result that the judge must see. All counts are multiples of error_group.
#pragma once

#include <cstddef>
#include <cstdint>

#include "reference/arrays/array_kernels.h"
#include "validation/score/encoding.h"
#include "validation/score/result_score.h"

namespace ulpgate {

constexpr std::size_t error_group = 32;
constexpr double widest_error_slack = 0x1p-16;  // Less certain errors go to the judge.
constexpr double float_error_slack = 0x1p-22;   // Relative; covers storing an error as a float.

constexpr std::size_t padded(std::size_t count) { return (count + error_group - 1) / error_group * error_group; }

// Any count. A radius is written only for 64-bit integers that a double cannot hold.
reference::ball_array decode_array(dtype type, const void* values, std::size_t count, double* value, double* radius);

// Returns how far any error may be from the truth. `unit` holds the values whose last place is the unit.
double errors_from_balls(dtype type, const double* results, reference::ball_array exact, reference::ball_array unit,
                         std::size_t count, float* errors);

struct error_summary {
  float least = 0;
  float most = no_error;  // NaN if any error is.
  double sum = 0;
  std::size_t with_error = 0;
};

error_summary summarise_errors(const float* errors, std::size_t count);
std::size_t count_errors_above(const float* errors, std::size_t count, float edge);

// The first lane from `from` on whose error is neither below `low` nor finite and above `high`, or else `count`.
std::size_t find_error_between(const float* errors, std::size_t from, std::size_t count, float low, float high);

}  // namespace ulpgate
