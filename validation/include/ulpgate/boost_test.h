// Assertions for BOOST_TEST. A failure prints the worst input.
#pragma once

#include <boost/test/tools/assertion_result.hpp>

#include "ulpgate/validation.h"

namespace ulpgate {

inline boost::test_tools::assertion_result holds_unless(const std::string& objection) {
  boost::test_tools::assertion_result result(objection.empty());
  result.message() << objection;
  return result;
}

inline boost::test_tools::assertion_result within(const cell& measured, double max_ulp) {
  return holds_unless(objection_to(measured, max_ulp));
}

inline boost::test_tools::assertion_result correctly_rounded(const cell& measured) {
  return holds_unless(objection_to_rounding(measured));
}

// About as accurate as the formula would be, computed step by step in the function's type.
inline boost::test_tools::assertion_result within_stepwise_rule(const cell& measured) {
  return holds_unless(objection_to_steps(measured));
}

}  // namespace ulpgate
