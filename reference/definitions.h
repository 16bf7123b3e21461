// What each op means. These are formulas over real numbers; see formula.h for the language.
#pragma once

#include <string>

namespace ulpgate::meaning {

constexpr const char* relu = "max(x, 0)";
constexpr const char* exp = "exp(x)";
constexpr const char* ln = "log(x)";
constexpr const char* abs = "abs(x)";
constexpr const char* complex_abs = "sqrt(re * re + im * im)";
constexpr const char* reciprocal = "1 / x";
constexpr const char* rsqrt = "1 / sqrt(x)";
constexpr const char* sqrt = "sqrt(x)";
constexpr const char* neg = "-x";
constexpr const char* trunc = "trunc(x)";

constexpr const char* floor = "floor(x)";
constexpr const char* ceil = "ceil(x)";
constexpr const char* round = "rint(x)";
constexpr const char* sign = "sign(x)";
constexpr const char* tanh = "tanh(x)";
constexpr const char* sigmoid = "1 / (1 + exp(-x))";
constexpr const char* silu = "x / (1 + exp(-x))";
constexpr const char* sin = "sin(x)";
constexpr const char* cos = "cos(x)";
constexpr const char* erf = "erf(x)";
// The tanh form that the vendor documents, since 0.5 (1 + tanh(y)) is sigmoid(2 y).
constexpr const char* gelu = "x / (1 + exp(-2 * sqrt(2 / pi) * (x + 0.044715 * x ** 3)))";
constexpr const char* unchanged = "x";

constexpr const char* clamp_max = "min(x, bound)";
constexpr const char* clamp_min = "max(x, bound)";
constexpr const char* clamp = "min(max(x, lower), upper)";

constexpr const char* add = "a + b";
constexpr const char* sub = "a - b";
constexpr const char* mul = "a * b";
constexpr const char* div = "a / b";
constexpr const char* max = "max(a, b)";
constexpr const char* min = "min(a, b)";
constexpr const char* add_relu = "max(a + b, 0)";
constexpr const char* sub_relu = "max(a - b, 0)";
constexpr const char* leaky_relu = "where(a < 0, a * b, where(1 / a < 0, a * b, a))";  // -0 is multiplied too.
constexpr const char* multiply_add_relu = "max(a * b + c, 0)";
constexpr const char* multiply_add = "a * b + c";
constexpr const char* multiply_add_scale = "abs(a * b) + abs(c)";

constexpr const char* lerp = "start + weight * (end - start)";
constexpr const char* lerp_scale = "abs(start) + abs(weight) * abs(end - start)";

// Integer results are taken modulo 2^n. The reciprocal of 0 is all ones.
constexpr const char* integer_reciprocal = "where(x == 0, -1, trunc(1 / x))";
constexpr const char* signed_not = "-1 - x";
inline std::string shift_left(int distance) { return "x * 2 ** " + std::to_string(distance); }
inline std::string shift_right(int distance) { return "floor(x / 2 ** " + std::to_string(distance) + ")"; }
inline std::string unsigned_not(int bits) { return "2 ** " + std::to_string(bits) + " - 1 - x"; }

// `mode` is rint, floor, ceil, round, trunc or odd. A cast to nearest is scored against x itself, so it shows its
// half ULP; any other must equal the value that its mode prescribes.
inline std::string cast_to_integer(const std::string& mode) { return mode + "(x)"; }
inline std::string cast_to_float(const std::string& mode, int precision, int max_exponent) {
  if (mode == "rint") return "x";
  return "quantize(x, " + std::to_string(precision) + ", " + std::to_string(max_exponent) + ", " + mode + ")";
}

}  // namespace ulpgate::meaning
