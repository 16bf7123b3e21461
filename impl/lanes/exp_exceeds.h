#pragma once

namespace ulpgate {

// Whether e^x > bound, for |x| < 110. The comparison is good to a relative 2^-90, which settles the rounding of
// Exp and Ln wherever their vector code cannot.
bool exp_exceeds(double x, double bound);

}  // namespace ulpgate
