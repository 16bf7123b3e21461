#include "reference/arrays/arrays.h"

#include <algorithm>

#include "reference/interval/enclose.h"

namespace ulpgate::reference {
namespace {
array_kernel* kernel = baseline::apply_to_arrays;
}  // namespace

void use_avx2_arrays([[maybe_unused]] bool wanted) {
#ifdef ULPGATE_HAS_AVX2
  kernel = wanted ? avx2::apply_to_arrays : baseline::apply_to_arrays;
#endif
}

// Steps that depend on no input are evaluated once, here.
array_evaluator::array_evaluator(const formula& definition)
    : definition_(definition),
      storage_(2 * batch_length * definition.steps().size()),
      results_(definition.steps().size()) {
  std::vector<interval<double>> constants(results_.size());
  for (std::size_t index = 0; index < results_.size(); ++index) {
    const step& next = definition.steps()[index];
    if (next.varies) continue;
    const auto& [a, b, c] = next.operands;
    const interval<double>& known = constants[index] = apply_step(next, constants[a], constants[b], constants[c]);
    const bool exact = known.is_nan() || (known.is_point() && known.has_known_sign());
    const double width = std::max((known.high - known.low) * (1 + 0x1p-48), 0x1p-900);
    std::fill_n(slot(index), batch_length, exact || !isinf(width) ? known.low : 0);
    std::fill_n(slot(index) + batch_length, batch_length, width);
    results_[index] = {slot(index), exact ? nullptr : slot(index) + batch_length};
  }
}

ball_array array_evaluator::operator()(std::span<const ball_array> inputs, std::size_t count) {
  for (std::size_t index = 0; index < results_.size(); ++index) {
    const step& next = definition_.steps()[index];
    if (next.code == operation::input) {
      results_[index] = inputs[next.operands[0]];
    } else if (next.varies) {
      ball_array operands[3];
      for (int at = 0; at < arity_of(next.code); ++at) operands[at] = results_[next.operands[at]];
      const bool exact =
          kernel(next, operands, slot(index), slot(index) + batch_length, static_cast<std::ptrdiff_t>(count));
      results_[index] = {slot(index), exact ? nullptr : slot(index) + batch_length};
    }
  }
  return results_.back();
}

}  // namespace ulpgate::reference
