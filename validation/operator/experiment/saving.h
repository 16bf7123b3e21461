// Writes the files of --save, from one launch.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

void save_outputs(experiment& trial);

}  // namespace ulpgate
