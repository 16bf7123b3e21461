// Builds the steps of a formula. A step is known by its position, and one that is there already is reused.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "reference/formula/operation.h"

namespace ulpgate::reference {

class step_list {
 public:
  enum class form : std::uint8_t { as_written, stable };
  explicit step_list(form wanted) : form_(wanted) {}

  int append(step next);
  int apply(operation code, int a, int b = 0, int c = 0);
  int number(double value) { return append({.code = operation::constant, .constant = value}); }
  int power(int base, int exponent);

  // The steps that `result` depends on, in order.
  std::vector<step> needed_for(int result) const;

  std::vector<step> steps;

 private:
  bool is_one(int at) const { return steps[at].code == operation::constant && steps[at].constant == 1; }
  std::optional<int> added_to_one(int at) const;
  std::optional<int> logistic_exponent(int at) const;
  std::optional<int> without_cancellation(operation code, int a, int b);

  form form_;
  std::map<std::tuple<operation, int, int, int, std::uint64_t, direction, int, int>, int> known_;
};

}  // namespace ulpgate::reference
