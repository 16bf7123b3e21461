// Matches the arguments of a call to a function's parameters, as Python does, and appends its steps.
#pragma once

#include "reference/formula/parser.h"
#include "reference/formula/scanner.h"

namespace ulpgate::reference {

struct call_argument {
  std::size_t column = 0;
  std::string keyword;     // Empty if it is given by position.
  std::vector<int> steps;  // One, or those of a tuple. None for a word.
  std::string word;        // A string, None, or the name of a rounding mode.
};

// Whose function it is. NumPy and PyTorch differ from us, and from each other, in a few defaults.
enum class call_style : std::uint8_t { plain, numpy, torch, method };

struct function_call {
  std::size_t column = 0;
  std::string name;
  call_style style = call_style::plain;
  std::vector<call_argument> arguments;
};

// Returns the step of its value.
int append_call(function_call call, const scanner& text, step_list& list, const parse_context& context);

}  // namespace ulpgate::reference
