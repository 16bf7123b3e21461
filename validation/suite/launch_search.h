// Chooses the inputs of a built-in op on whole tensors.
#pragma once

#include "validation/suite/launch_record.h"

namespace ulpgate {

constexpr std::size_t search_passes(bool full_depth) { return full_depth ? 18 : 3; }

// Adds troublesome data of each length `passes` times, and then climbs from the data with the largest errors.
void search_launches(const tensor_plan& plan, std::size_t passes, launch_record& record);

}  // namespace ulpgate
