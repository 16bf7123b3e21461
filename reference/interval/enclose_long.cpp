#include "reference/interval/precise_functions.h"

namespace ulpgate::reference {
template interval<long_real> enclose_precisely(const formula&, std::span<const exact_value>);
template interval<long_real> apply_precisely(const step&, const interval<long_real>&, const interval<long_real>&,
                                             const interval<long_real>&);
}  // namespace ulpgate::reference
