// The tries in double.
#include "validation/score/settle.h"

#include "validation/score/gather.h"

namespace ulpgate {
namespace {

std::optional<settled> try_double(const scoring_rules& rules, const evidence_for<double>& known, std::uint64_t result,
                                  double widest) {
  const std::optional<finding<double>> found = judge<double>(rules, result, false)(known);
  if (!found) return {};
  const double exact = std::abs(known.exact.low) < std::abs(known.exact.high) ? known.exact.low : known.exact.high;
  if (!found->error) return settled{found->kind, false, 0, 0, exact};
  if (!(found->error->high - found->error->low <= widest * (1 + found->error->low))) return {};
  return settled{found->kind, true, found->error->low, found->error->high, exact};
}

}  // namespace

settled settle(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs, std::uint64_t result,
               const reference::interval<double>* hint) {
  const auto enclose = [&](std::span<const reference::exact_value> values) {
    return reference::enclose(*task.reference, values);
  };
  const auto attempt = [&](const reference::interval<double>* known) {
    return try_double(task.rules, gather<double>(task, unit, inputs, enclose, known), result, 0x1p-16);
  };
  std::optional<settled> found = attempt(hint);
  if (!found && hint != nullptr) found = attempt(nullptr);
  return found ? *found : settle_precisely(task, unit, inputs, result);
}

std::optional<settled> settle_range(const scoring_task& task, std::uint64_t first, std::uint64_t last,
                                    std::uint64_t result) {
  const dtype type = task.inputs[0];
  const double a = decode(type, first).high;
  const double b = decode(type, last).high;
  const bool alike = std::isnan(a) == std::isnan(b) && is_subnormal(type, first) == is_subnormal(type, last) &&
                     is_out_of_domain(task.rules, a) == is_out_of_domain(task.rules, b);
  if (!alike) return {};
  const reference::interval<double> exact = reference::enclose_range(*task.reference, {std::min(a, b), std::max(a, b)});
  const auto enclose = [&](std::span<const reference::exact_value> values) {
    return reference::enclose(*task.reference, values);
  };
  return try_double(task.rules, gather<double>(task, unit_of::result, {&first, 1}, enclose, &exact), result, 0x1p-20);
}

bool flushing_explains(scoring_task task, const element& found) {
  if (task.rules.flush || is_integer(task.rules.result)) return false;
  task.rules.flush = true;
  return settle(task, unit_of::result, found.inputs, found.result).kind == outcome::flushed;
}

}  // namespace ulpgate
