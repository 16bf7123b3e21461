// Stored samples, as the inputs and the subject of a sweep.
#pragma once

#include "validation/tensors/samples.h"

namespace ulpgate {

struct stored_rows {
  input_set inputs;
  subject results;
  std::function<std::uint64_t(std::uint64_t index)> row_at;
};

// The arguments must outlive these. `results` may end before the inputs do.
stored_rows rows_of(const output_samples& samples, const std::vector<std::byte>& results, row_range rows);
stored_rows rows_among(const output_samples& samples, const std::vector<std::size_t>& rows);

// Visits the worst results, the first of each outcome, and the witnesses of breaches.
void for_each_element(measurement& measured, const std::function<void(element&)>& visit);

// Says in each element which launch it is from, and renumbers it from `new_first`.
void locate(measurement& measured, const output_samples& samples, const stored_rows& rows, std::uint64_t new_first);

}  // namespace ulpgate
