// The error that cancellation explains in one launch's results, where the reference gives values and no formula.
#pragma once

#include "validation/operator/experiment/experiment.h"

namespace ulpgate {

// An absolute error for each result. It may run the reference, or the subject, on slightly different inputs.
std::vector<double> allowances_for(const experiment& trial, const tensor_call& call, const expected_output& expected);

}  // namespace ulpgate
