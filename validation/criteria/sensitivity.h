// The stepwise rule's term for cancellation, where the reference is no formula: how far its results move when its
// inputs move by about the working type's rounding errors.
#pragma once

#include <functional>
#include <vector>

#include "validation/criteria/stepwise.h"

namespace ulpgate {

// What a float input becomes. Its position is unique among all values of all inputs.
using input_move = std::function<double(std::uint64_t position, double value)>;

// One output of one launch of a subject on whole tensors.
struct launch_values {
  dtype type;
  std::vector<double> results;
  std::vector<double> exact;
  std::vector<double> given_scales;  // Where the user has given them, they replace the sensitivity.

  std::function<std::vector<double>(const input_move&)> evaluate;
  // If the inputs can only move in whole steps of their type, the smallest relative move that they all follow.
  std::optional<double> least_move;

  std::vector<double> largest_input;
  std::uint64_t longest_sum = 1;  // How many of its values can go into one result.
};

// For each result, the absolute error that cancellation explains. It is only worked out where rounding does not.
std::vector<double> cancellation_allowances(const launch_values& launch, const working_precision& working);

}  // namespace ulpgate
