// Turns an output's samples into a cell, and holds it to the options' criterion.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// `record` has what is known before the scoring.
cell score_output(const experiment& trial, const output_samples& samples, const operator_record& record);

// How the samples break the options' criterion or the contract.
std::vector<objection> objections_in(const experiment& trial, const output_samples& samples);

}  // namespace ulpgate
