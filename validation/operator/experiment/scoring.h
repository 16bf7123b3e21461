// Turns an output's samples into a cell, and holds it to the options' criterion.
#pragma once

#include "validation/operator/experiment/samples.h"

namespace ulpgate {

// `record` has what is known before the scoring.
cell score_output(const experiment& plan, const output_samples& samples, const operator_record& record);

}  // namespace ulpgate
