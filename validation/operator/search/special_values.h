// Puts one special value among the everyday values of whole tensors, as far as the operator can mean it.
#pragma once

#include "validation/operator/experiment/further_launches.h"

namespace ulpgate {

void run_special_values(experiment& trial, further_launches& further, const call_shapes& shapes);

}  // namespace ulpgate
