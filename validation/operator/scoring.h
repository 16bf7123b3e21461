// Turns an output's samples into a cell, and judges it by the limit or standard that the options give.
#pragma once

#include "validation/operator/experiment.h"

namespace ulpgate {

// `blank` has the key and the operator's record.
cell score_output(const experiment& plan, const output_samples& samples, cell blank);

}  // namespace ulpgate
