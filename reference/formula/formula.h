// A real-valued formula of named inputs. Built-in references and users' formulas are both written in it.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "reference/formula/operation.h"

namespace ulpgate::reference {

constexpr std::size_t longest_formula = 10000;  // Characters.
constexpr int deepest_formula = 100;
constexpr std::size_t most_steps = 4000;

// Its message shows the formula and points at the column.
class formula_error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

class formula {
 public:
  // `constants` are further names, each for one double.
  formula(std::string_view text, std::vector<std::string> variables,
          const std::map<std::string, double>& constants = {});

  // Other steps of the same inputs.
  formula with_steps(std::vector<step> steps) const;

  const std::string& text() const { return text_; }
  const std::vector<std::string>& variables() const { return variables_; }
  // Each step uses only earlier ones, and the last is the result.
  const std::vector<step>& steps() const { return steps_; }
  std::size_t position_of(const step& one) const { return &one - steps_.data(); }  // Among those.
  // The same value as it was typed: no form is replaced by a more stable one, and a power is one step.
  const std::vector<step>& written_steps() const { return written_steps_; }

 private:
  std::string text_;
  std::vector<std::string> variables_;
  std::vector<step> steps_;
  std::vector<step> written_steps_;
};

// An input's exact value is high + low. Only 64-bit integers need `low`.
struct exact_value {
  double high = 0;
  double low = 0;
};

}  // namespace ulpgate::reference
