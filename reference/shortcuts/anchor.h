// A value as an exact anchor plus an offset. An interval cannot say on which side of 1 tanh(50) lies, or of a tie
// x / (1 + exp(-x)) for a subnormal x; the sign of the offset does, however small it is.
#pragma once

#include <span>

#include "reference/formula/formula.h"
#include "reference/interval/interval.h"

namespace ulpgate::reference {

// For t in [-1, 1], the value is centre + slope t + some member of `offset`.
struct anchored {
  double centre = 0;
  double slope = 0;
  interval<double> offset;
};

// Where no anchor is found, it is 0 and the offset is the ordinary enclosure.
anchored enclose_anchored(const formula& definition, std::span<const anchored> inputs);

}  // namespace ulpgate::reference
