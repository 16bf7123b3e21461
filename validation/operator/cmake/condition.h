// The condition of an if(), as far as the files decide it.
#pragma once

#include <boost/logic/tribool.hpp>
#include <map>
#include <span>

#include "validation/operator/cmake/syntax.h"

namespace ulpgate {

// A variable that is not among them may still be set by whoever runs the build.
using cmake_variables = std::map<std::string, std::vector<cmake_word>>;

// Whether a word is the same in every build, and has no unknown variable left in it.
bool is_known(const cmake_word& word);

boost::tribool cmake_condition(std::span<const cmake_word> words, const cmake_variables& variables);

}  // namespace ulpgate
