#include "impl/framework/host_math.h"

#include <fmt/format.h>

#include <cmath>

#include "impl/core/core.h"

// clang-format off
#define ULPGATE_FOR_EACH_FAMILY(X)                                                                              \
  X(UNARY, exp) X(UNARY, exp2) X(UNARY, exp10) X(UNARY, expm1) X(BINARY, pow) X(UNARY, cbrt) X(BINARY, hypot)   \
  X(UNARY, log) X(UNARY, log2) X(UNARY, log10) X(UNARY, log1p)                                                  \
  X(UNARY, sin) X(UNARY, cos) X(UNARY, tan) X(TWO_RESULTS, sincos)                                              \
  X(UNARY, asin) X(UNARY, acos) X(UNARY, atan) X(BINARY, atan2)                                                 \
  X(UNARY, sinh) X(UNARY, cosh) X(UNARY, tanh) X(UNARY, asinh) X(UNARY, acosh) X(UNARY, atanh)                  \
  X(UNARY, erf) X(UNARY, erfc) X(UNARY, tgamma) X(UNARY, lgamma)                                                \
  X(UNARY, j0) X(UNARY, j1) X(WITH_ORDER, jn) X(UNARY, y0) X(UNARY, y1) X(WITH_ORDER, yn)
// clang-format on

namespace ulpgate {
namespace {

void refuse_in_kernel(const char* name, const void* return_address) {
  if (core::running == nullptr) return;
  const std::string what = fmt::format("{} is not modelled: in a kernel, it would be the host's C library", name);
  report_unavailable(call_site::returning_to(return_address), what.c_str());
}

}  // namespace

std::vector<std::string_view> host_math_functions() {
#define ULPGATE_NAME(name) #name,
#define ULPGATE_NAMES(form, family) ULPGATE_NAME(family##f) ULPGATE_NAME(family) ULPGATE_NAME(family##l)
  return {ULPGATE_FOR_EACH_FAMILY(ULPGATE_NAMES)};
}

}  // namespace ulpgate

// Macros, since the linker finds a wrapper by its name.
#define ULPGATE_WRAPPER(result, name, parameters, arguments)       \
  extern "C" result __wrap_##name parameters {                     \
    ulpgate::refuse_in_kernel(#name, __builtin_return_address(0)); \
    return name arguments;                                         \
  }
#define ULPGATE_UNARY(T, name) ULPGATE_WRAPPER(T, name, (T x), (x))
#define ULPGATE_BINARY(T, name) ULPGATE_WRAPPER(T, name, (T x, T y), (x, y))
#define ULPGATE_WITH_ORDER(T, name) ULPGATE_WRAPPER(T, name, (int order, T x), (order, x))
#define ULPGATE_TWO_RESULTS(T, name) ULPGATE_WRAPPER(void, name, (T x, T * sine, T * cosine), (x, sine, cosine))
#define ULPGATE_WRAPPERS(form, family) \
  ULPGATE_##form(float, family##f) ULPGATE_##form(double, family) ULPGATE_##form(long double, family##l)
ULPGATE_FOR_EACH_FAMILY(ULPGATE_WRAPPERS)
