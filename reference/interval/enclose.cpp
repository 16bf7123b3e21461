#include "reference/interval/enclose.h"

#include "reference/interval/exponential_form.h"

namespace ulpgate::reference {
namespace {
thread_local std::vector<interval<double>> values;
}  // namespace

interval<double> enclose(const formula& definition, std::span<const exact_value> inputs) {
  return evaluate_at(definition, inputs, values);
}

interval<double> enclose_range(const formula& definition, const interval<double>& range) {
  return evaluate(
      definition, [&](int) { return range; }, values);
}

interval<double> apply_step(const step& next, const interval<double>& a, const interval<double>& b,
                            const interval<double>& c) {
  return apply(next, a, b, c);
}

}  // namespace ulpgate::reference
