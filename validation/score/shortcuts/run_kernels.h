// The vector passes over the results of consecutive inputs. Counts of errors are multiples of error_group.
#pragma once

#include <optional>

#include "reference/shortcuts/taylor.h"
#include "validation/score/error_kernels.h"

namespace ulpgate {

// How many of the first results, read as integers, each exceed the one `lag` before by `rise`. At least `lag`.
std::size_t evenly_rising_length(dtype type, const void* results, std::size_t count, std::size_t lag,
                                 std::uint64_t rise);

// These two take the exact values as a cubic, all of one sign and with one unit.
void errors_from_cubic(dtype type, const void* results, const reference::taylor_model& exact, double unit,
                       std::size_t count, float* errors);

struct encoded_errors {
  error_summary summary;
  double slack;  // In ULPs, beyond the cubic's radius.
};

// Faster, since within a binade an encoding counts units. Empty if a result may lie outside the binade, or if the
// cubic bends too much for floats.
std::optional<encoded_errors> errors_from_encodings(dtype type, const void* results,
                                                    const reference::taylor_model& exact, double unit,
                                                    std::size_t count, float* errors);

}  // namespace ulpgate
