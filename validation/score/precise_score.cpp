// The tries in multiprecision.
#include <fmt/format.h>

#include "reference/interval/multiprecision.h"
#include "validation/score/enclosures.h"

namespace ulpgate {
namespace {

using reference::interval;
using reference::long_real;
using reference::longest_real;

template <class Real>
double approximate(const interval<Real>& z) {
  if (z.unknown || z.is_nan()) return std::nan("");
  if (isinf(z.low) || isinf(z.high)) return z.is_negative() ? -HUGE_VAL : HUGE_VAL;
  const Real middle = z.is_point() ? z.low : ldexp(z.low + z.high, -1);
  const bool underflows = middle == 0 || ilogb(middle) < -1000 || !z.has_known_sign();
  if (underflows) return z.has_known_sign() && z.is_negative() ? -0.0 : 0.0;
  return ilogb(middle) > 1000 ? (middle < 0 ? -HUGE_VAL : HUGE_VAL) : static_cast<double>(middle);
}

template <class Real>
std::string describe(const interval<Real>& z) {
  if (z.unknown) return "unknown";
  if (z.is_nan()) return "nan";
  const double value = approximate(z);
  const char* sign = std::signbit(value) ? "-" : "";
  if (std::isinf(value) && !z.is_infinite()) return fmt::format("{}huge", sign);
  if (value == 0 && !(z.is_point() && z.low == 0))
    return magnitude_of(z).high < 0x1p-300 ? fmt::format("{}tiny", sign) : "unknown";
  return fmt::to_string(value);
}

template <class Real>
precise_error split(const interval<Real>& error) {
  precise_error result;
  // An error that may be zero, and is far below a tie's width, is rounding noise of the reference.
  Real rest = error.low == 0 ? Real(0) : ldexp(error.low + error.high, -1);
  for (double& part : result.parts) {
    part = approximate(interval<Real>(rest));
    rest -= part;
  }
  return result;
}

// What a caller needs beyond the outcome.
enum class detail : std::uint8_t { rough_error, everything };

struct attempt_result {
  result_score rough;
  element full;
};

template <class Real>
std::optional<attempt_result> attempt(const scoring_rules& rules, const enclosures<Real>& known, std::uint64_t result,
                                      detail wanted) {
  constexpr bool last_try = std::is_same_v<Real, longest_real>;
  const bool fully = wanted == detail::everything;
  const std::optional<finding<Real>> found =
      judge<Real>(rules, result, last_try ? attempt_kind::last : attempt_kind::early)(known);
  const auto is_narrow = [&](const interval<Real>& value, double width) {
    return value.is_special() || value.high - value.low <= width;
  };
  const bool decided = found && (!found->error || is_narrow(*found->error, fully && !last_try ? 0x1p-110 : 0x1p-16));
  const double exact = approximate(known.exact);
  const bool value_is_known = !fully || std::isinf(exact) || is_narrow(known.exact, std::abs(exact) * 0x1p-80);
  if (!last_try && !(decided && value_is_known)) return {};

  const outcome kind = decided ? found->kind : outcome::undecided;
  attempt_result scored{{.kind = kind, .exact = exact},
                        {.result = result, .kind = kind, .exact = fully ? describe(known.exact) : ""}};
  if (decided && found->error) {
    const double low = approximate(interval<Real>(found->error->low));
    const double high = approximate(interval<Real>(found->error->high));
    scored.rough = {kind, true, {low * (1 - 0x1p-52), found->error->high <= high ? high : high * (1 + 0x1p-52)}, exact};
    if (fully) scored.full.error = split(*found->error);
  }
  return scored;
}

template <class Real>
enclosures<Real> precise_enclosures(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs) {
  return enclosures_at<Real>(task, unit, inputs, [&](std::span<const reference::exact_value> values) {
    return reference::enclose_precisely<Real>(*task.reference, values);
  });
}

attempt_result escalate(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                        std::uint64_t result, detail wanted) {
  auto scored = attempt(task.rules, precise_enclosures<long_real>(task, unit, inputs), result, wanted);
  if (scored) return *scored;
  enclosures<longest_real> known = precise_enclosures<longest_real>(task, unit, inputs);
  attempt_result last = attempt(task.rules, known, result, wanted).value();
  const auto at_tie = last.rough.kind == outcome::undecided ? reference::snapped(known.exact) : std::nullopt;
  if (!at_tie) return last;
  known.exact = *at_tie;
  return attempt(task.rules, known, result, wanted).value();
}

}  // namespace

result_score score_in_multiprecision(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                                     std::uint64_t result) {
  return escalate(task, unit, inputs, result, detail::rough_error).rough;
}

element score_precisely(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                        std::uint64_t result) {
  element scored = escalate(task, unit, inputs, result, detail::everything).full;
  scored.inputs.assign(inputs.begin(), inputs.end());
  // A value that is closer to a tie than any precision tells, as 2050 - tanh(2050) is, still has a known side.
  const std::optional<result_score> beside =
      scored.kind == outcome::undecided ? score_anchored(task, inputs, result) : std::nullopt;
  if (!beside) return scored;
  scored.kind = beside->kind;
  if (beside->has_error && unit == unit_of::result) scored.error = beside->error.least;
  return scored;
}

}  // namespace ulpgate
