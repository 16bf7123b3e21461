#pragma once

#include <map>
#include <string_view>

#include "reference/formula/step_list.h"

namespace ulpgate::reference {

// Appends the steps of `text`, in which each name stands for an earlier step. Returns the step of its value.
int parse(std::string_view text, std::map<std::string_view, int> names, step_list& list);

}  // namespace ulpgate::reference
