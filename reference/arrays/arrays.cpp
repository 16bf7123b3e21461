#include "reference/arrays/arrays.h"

#include <algorithm>

#include "reference/formula/interpret.h"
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

array_evaluator::array_evaluator(const formula& definition, sine_method sines)
    : definition_(definition),
      sines_(sines),
      storage_(2 * batch_length * definition.steps().size()),
      constants_(definition.steps().size()) {
  using number = interval<double>;
  const auto input = [](int) { return number::anything(); };
  interpret(definition.steps(), input, [&](const step& next, const number& a, const number& b, const number& c) {
    if (next.varies) return number::anything();
    const number known = apply_step(next, a, b, c);
    fill_constant(next, known);
    return known;
  });
}

array_evaluator::slot array_evaluator::slot_of(const step& one) {
  double* start = &storage_[2 * batch_length * definition_.position_of(one)];
  return {.value = start, .radius = start + batch_length};
}

// The ball's centre is the interval's lower end, so its radius is the whole width.
void array_evaluator::fill_constant(const step& one, const interval<double>& known) {
  const bool exact = known.is_nan() || (known.is_point() && known.has_known_sign());
  const double width = std::max((known.high - known.low) * (1 + 0x1p-48), 0x1p-900);
  const auto [value, radius] = slot_of(one);
  std::fill_n(value, batch_length, exact || !isinf(width) ? known.low : 0);
  std::fill_n(radius, batch_length, width);
  constants_[definition_.position_of(one)] = {value, exact ? nullptr : radius};
}

ball_array array_evaluator::operator()(std::span<const ball_array> inputs, std::size_t count) {
  const auto input = [&](int position) { return inputs[position]; };
  const auto apply = [&](const step& next, ball_array a, ball_array b, ball_array c) {
    if (!next.varies) return constants_[definition_.position_of(next)];
    const ball_array operands[] = {a, b, c};
    const auto [value, radius] = slot_of(next);
    const bool exact = kernel(next, operands, value, radius, static_cast<std::ptrdiff_t>(count), sines_);
    return ball_array{value, exact ? nullptr : radius};
  };
  return interpret(definition_.steps(), input, apply).back();
}

}  // namespace ulpgate::reference
