// Collects what the judge needs to know about one tuple of inputs.
#pragma once

#include "reference/interval/enclose.h"
#include "validation/score/judge.h"
#include "validation/score/result_score.h"

namespace ulpgate {

inline bool is_out_of_domain(const scoring_rules& rules, double input) {
  return rules.domain && !(input >= (*rules.domain)[0] && input <= (*rules.domain)[1]);
}

// enclose(values) evaluates the reference. `known`, if given, is its value at these inputs.
template <class Real, class Enclose>
enclosures<Real> enclosures_at(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                               Enclose enclose, const reference::interval<Real>* known = nullptr) {
  reference::exact_value storage[most_inputs];
  const std::span values(storage, inputs.size());
  for (std::size_t at = 0; at < inputs.size(); ++at) values[at] = decode(task.inputs[at], inputs[at]);

  enclosures<Real> found{known != nullptr ? *known : enclose(values)};
  found.out_of_domain = is_out_of_domain(task.rules, values[0].high);
  if (unit == unit_of::scale) found.scale = reference::enclose(*task.scale, values);
  bool has_subnormal = false;
  for (std::size_t at = 0; at < inputs.size() && task.rules.flush; ++at) {
    if (!is_subnormal(task.inputs[at], inputs[at])) continue;
    values[at].high *= 0;
    has_subnormal = true;
  }
  if (has_subnormal) found.flushed = enclose(values);
  return found;
}

// For when double intervals leave the outcome or the error open.
result_score score_in_multiprecision(const scoring_task& task, unit_of unit, std::span<const std::uint64_t> inputs,
                                     std::uint64_t result);

}  // namespace ulpgate
