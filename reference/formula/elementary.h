// Facts about the elementary functions, shared by every tier of the reference.
#pragma once

#include <limits>
#include <stdexcept>

#include "reference/formula/operation.h"

namespace ulpgate::reference {

struct monotone_function {
  double domain[2];
  double range[2];
  double known_input;  // The one input whose result is rational, apart from those of exp2, log2 and log10.
  double known_result;
};

constexpr monotone_function monotone_facts(operation code) {
  constexpr double inf = std::numeric_limits<double>::infinity();
  switch (code) {
    case operation::exp:
    case operation::exp2: return {{-inf, inf}, {0, inf}, 0, 1};
    case operation::expm1: return {{-inf, inf}, {-1, inf}, 0, 0};
    case operation::log:
    case operation::log2:
    case operation::log10: return {{0, inf}, {-inf, inf}, 1, 0};
    case operation::log1p: return {{-1, inf}, {-inf, inf}, 0, 0};
    case operation::asin:
    case operation::atanh: return {{-1, 1}, {-inf, inf}, 0, 0};
    case operation::acos: return {{-1, 1}, {0, inf}, 1, 0};
    case operation::cosh: return {{0, inf}, {1, inf}, 0, 1};
    case operation::tanh:
    case operation::erf: return {{-inf, inf}, {-1, 1}, 0, 0};
    case operation::acosh: return {{1, inf}, {0, inf}, 1, 0};
    case operation::erfc: return {{-inf, inf}, {0, 2}, 0, 1};
    case operation::atan:
    case operation::sinh:
    case operation::asinh: return {{-inf, inf}, {-inf, inf}, 0, 0};
    default: throw std::logic_error("this operation is not monotone");
  }
}

// The C library's double function. glibc documents at most 7 ULP for any of them; this bound allows 32 or more.
double elementary(operation code, double x);
constexpr double library_error = 0x1p-47;

}  // namespace ulpgate::reference
