// One step in multiprecision, for operands that are no single numbers.
#pragma once

#include "reference/interval/multiprecision.h"

namespace ulpgate::reference {

// Defined for long_real and longest_real.
template <class Real>
interval<Real> apply_precisely(const step& next, const interval<Real>& a, const interval<Real>& b,
                               const interval<Real>& c);

}  // namespace ulpgate::reference
