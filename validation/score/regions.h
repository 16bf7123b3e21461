// Tells the results with ordinary errors from those in a corner, so that a corner's maximum does not hide the rest.
#pragma once

#include "validation/score/scored_batch.h"

namespace ulpgate {

// For float results without a scale. These add to `regions`.
void find_regions(const scored_batch& batch, error_regions& regions);
// False if only the lanes can tell.
bool find_regions(const chunk_summary& summary, error_regions& regions);

}  // namespace ulpgate
