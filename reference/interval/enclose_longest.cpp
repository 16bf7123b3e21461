#include "reference/interval/precise_functions.h"

namespace ulpgate::reference {
template interval<longest_real> enclose_precisely(const formula&, std::span<const exact_value>);
template interval<longest_real> apply_precisely(const step&, const interval<longest_real>&,
                                                const interval<longest_real>&, const interval<longest_real>&);
}  // namespace ulpgate::reference
