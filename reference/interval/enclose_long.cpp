#include "reference/interval/precise_functions.h"

namespace ulpgate::reference {
template interval<long_real> enclose_precisely(const formula&, std::span<const exact_value>);
}  // namespace ulpgate::reference
