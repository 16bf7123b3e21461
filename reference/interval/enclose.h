// The value of a formula at one point, or over a range, in double intervals.
#pragma once

#include <span>

#include "reference/formula/formula.h"
#include "reference/interval/interval.h"

namespace ulpgate::reference {

interval<double> enclose(const formula& definition, std::span<const exact_value> inputs);

// Holds the value of a one-input formula everywhere in `range`.
interval<double> enclose_range(const formula& definition, const interval<double>& range);

interval<double> apply_step(const step& next, const interval<double>& a, const interval<double>& b,
                            const interval<double>& c);

}  // namespace ulpgate::reference
