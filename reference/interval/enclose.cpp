#include "reference/interval/enclose.h"

#include "reference/interval/exponential_form.h"

namespace ulpgate::reference {

interval<double> enclose(const formula& definition, std::span<const exact_value> inputs) {
  return evaluate_at<double>(definition, inputs, apply<double>);
}

interval<double> enclose_range(const formula& definition, const interval<double>& range) {
  const auto input = [&](int) { return range; };
  return interpret(definition.steps(), input, apply<double>).back();
}

interval<double> apply_step(const step& next, const interval<double>& a, const interval<double>& b,
                            const interval<double>& c) {
  return apply(next, a, b, c);
}

}  // namespace ulpgate::reference
