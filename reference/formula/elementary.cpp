#include "reference/formula/elementary.h"

#include <cmath>
#include <numbers>
#include <stdexcept>

namespace ulpgate::reference {

double elementary(operation code, double x) {
  switch (code) {
    case operation::sin: return std::sin(x);
    case operation::cos: return std::cos(x);
    case operation::exp: return std::exp(x);
    case operation::exp2: return std::exp2(x);
    case operation::expm1: return std::expm1(x);
    case operation::log: return std::log(x);
    case operation::log2: return std::log2(x);
    case operation::log10: return std::log10(x);
    case operation::log1p: return std::log1p(x);
    case operation::asin: return std::asin(x);
    case operation::acos: return std::acos(x);
    case operation::atan: return std::atan(x);
    case operation::sinh: return std::sinh(x);
    case operation::cosh: return std::cosh(x);
    case operation::tanh: return std::tanh(x);
    case operation::asinh: return std::asinh(x);
    case operation::acosh: return std::acosh(x);
    case operation::atanh: return std::atanh(x);
    case operation::erf: return std::erf(x);
    case operation::erfc: return std::erfc(x);
    case operation::pi: return std::numbers::pi;
    default: throw std::logic_error("the C library has no function for this operation");
  }
}

}  // namespace ulpgate::reference
