#pragma once

#include <map>
#include <string_view>

#include "reference/formula/reduction.h"
#include "reference/formula/step_list.h"

namespace ulpgate::reference {

struct parse_context {
  reduction_list* reductions = nullptr;    // Where they go. Without it, a reduction is an error.
  const std::vector<int>* axes = nullptr;  // In the definition of a function such as softmax: those of its call.
  std::optional<int> any_name;             // The step for names that are unknown. Without it, they are errors.
};

// Appends the steps of `text`, in which each name stands for an earlier step. Returns the step of its value.
int parse(std::string_view text, std::map<std::string_view, int> names, step_list& list,
          const parse_context& context = {});

}  // namespace ulpgate::reference
