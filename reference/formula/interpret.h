// The one walk over a formula. Each domain (intervals, balls, Taylor models and so on) gives the steps its own meaning.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "reference/formula/operation.h"

namespace ulpgate::reference {

// input(position) gives an input's value in the domain, and apply(step, a, b, c) that of any other step. An operand
// that the step lacks is a default value.
//
// Returns the values of all steps, of which the last is the formula's. This runs once per result, so it reuses their
// storage: they last until this thread calls it again with functions of the same types.
template <class Input, class Apply, class Value = std::invoke_result_t<Input, int>>
std::span<const Value> interpret(std::span<const step> steps, Input input, Apply apply) {
  thread_local std::vector<Value> storage;
  storage.resize(steps.size());
  const std::span values(storage);
  const Value absent{};
  auto value = values.begin();
  for (const step& next : steps) {
    const int arity = arity_of(next.code);
    const auto operand = [&](int at) -> const Value& { return at < arity ? values[next.operands[at]] : absent; };
    *value++ =
        next.code == operation::input ? input(next.operands[0]) : apply(next, operand(0), operand(1), operand(2));
  }
  return values;
}

}  // namespace ulpgate::reference
