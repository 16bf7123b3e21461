// The reference of an op that reduces a series: its statistic in multiprecision, with the size of its terms as the
// scale.
#pragma once

#include "reference/series.h"
#include "validation/tensors/reference.h"

namespace ulpgate {

// For calls whose inputs are the tensors of a series.
std::shared_ptr<const tensor_reference> statistic_reference(reference::statistic which);

}  // namespace ulpgate
