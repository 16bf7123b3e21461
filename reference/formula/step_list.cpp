#include "reference/formula/step_list.h"

#include <bit>
#include <cmath>

namespace ulpgate::reference {

using enum operation;

int step_list::append(step next) {
  next.varies = next.code == input;
  for (int at = 0; at < arity_of(next.code); ++at) next.varies = next.varies || steps[next.operands[at]].varies;
  const auto key =
      std::tuple(next.code, next.operands[0], next.operands[1], next.operands[2],
                 std::bit_cast<std::uint64_t>(next.constant), next.mode, next.precision, next.max_exponent);
  const auto [entry, added] = known_.emplace(key, static_cast<int>(steps.size()));
  if (added) steps.push_back(next);
  return entry->second;
}

int step_list::apply(operation code, int a, int b, int c) {
  const std::optional<int> stable = form_ == form::stable ? without_cancellation(code, a, b) : std::nullopt;
  return stable ? *stable : append({code, {a, b, c}});
}

int step_list::power(int base, int exponent) {
  const double value = steps[exponent].constant;
  const bool is_small_whole =
      steps[exponent].code == constant && value == std::floor(value) && value >= 1 && value <= 4096;
  if (form_ == form::as_written || !is_small_whole) return apply(pow, base, exponent);
  if (value == 1) return base;
  const int root = power(base, number(std::floor(value / 2)));
  const int square = apply(mul, root, root);
  return std::fmod(value, 2) == 0 ? square : apply(mul, square, base);
}

std::vector<step> step_list::needed_for(int result) const {
  std::vector<int> position(result + 1, -1);
  position[result] = 0;
  for (int at = result; at >= 0; --at) {
    for (int operand = 0; position[at] == 0 && operand < arity_of(steps[at].code); ++operand)
      position[steps[at].operands[operand]] = 0;
  }
  std::vector<step> needed;
  for (int at = 0; at <= result; ++at) {
    if (position[at] < 0) continue;
    position[at] = static_cast<int>(needed.size());
    step& kept = needed.emplace_back(steps[at]);
    for (int operand = 0; operand < arity_of(kept.code); ++operand)
      kept.operands[operand] = position[kept.operands[operand]];
  }
  return needed;
}

// u, if the step is 1 + u.
std::optional<int> step_list::added_to_one(int at) const {
  const auto [left, right, unused] = steps[at].operands;
  if (steps[at].code != add || !(is_one(left) || is_one(right))) return {};
  return is_one(left) ? right : left;
}

// u, if the step is 1 / (1 + exp(u)).
std::optional<int> step_list::logistic_exponent(int at) const {
  if (steps[at].code != div || !is_one(steps[at].operands[0])) return {};
  const std::optional<int> term = added_to_one(steps[at].operands[1]);
  return term && steps[*term].code == exp ? std::optional(steps[*term].operands[0]) : std::nullopt;
}

// Common forms that cancel in double, as others of the same real value. Adding to 0 keeps a zero result positive.
std::optional<int> step_list::without_cancellation(operation code, int a, int b) {
  if (code == add && is_one(b)) std::swap(a, b);
  if ((code == add || code == sub) && is_one(a)) {
    if (const std::optional<int> u = code == sub ? logistic_exponent(b) : std::nullopt)
      return apply(div, a, apply(add, a, apply(exp, apply(neg, *u))));
    const operation function = steps[b].code;
    const int u = steps[b].operands[0];
    if (function == exp && code == sub) return apply(sub, number(0), apply(expm1, u));
    if (function != erf && function != tanh) return {};
    const int v = code == add ? apply(neg, u) : u;
    if (function == erf) return apply(erfc, v);
    return apply(div, number(2), apply(add, a, apply(exp, apply(mul, number(2), v))));
  }
  if (code == sub && is_one(b) && steps[a].code == exp)
    return apply(add, number(0), apply(expm1, steps[a].operands[0]));
  if (code == log) {
    if (const std::optional<int> u = added_to_one(a)) return apply(add, number(0), apply(log1p, *u));
    if (const std::optional<int> u = logistic_exponent(a)) return apply(sub, number(0), apply(log1p, apply(exp, *u)));
  }
  if (code == log1p && steps[a].code == exp) {  // Softplus, whose exp would otherwise overflow in the fast tiers.
    const int u = steps[a].operands[0];
    return apply(add, apply(max, u, number(0)), append({log1p, {apply(exp, apply(neg, apply(abs, u)))}}));
  }
  return {};
}

}  // namespace ulpgate::reference
