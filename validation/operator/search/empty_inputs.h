// Empty inputs, where the framework would launch the kernel: it does so unless all the outputs are empty too.
#pragma once

#include "validation/operator/experiment/further_launches.h"
#include "validation/operator/search/accepted_shapes.h"

namespace ulpgate {

void run_empty_inputs(experiment& trial, const accepted_shapes& accepted, further_launches& further);

}  // namespace ulpgate
