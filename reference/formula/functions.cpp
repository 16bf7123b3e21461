#include "reference/formula/functions.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <map>

#include "reference/formula/spelling.h"

namespace ulpgate::reference {
namespace {

using enum operation;

// A function that is a formula has the bounds of its steps, and needs no proof of its own.
constexpr function_row functions[] = {
    {"abs absolute fabs", "x", abs},
    {"sqrt", "x", sqrt},
    {"sin", "x", sin},
    {"cos", "x", cos},
    {"exp", "x", exp},
    {"exp2", "x", exp2},
    {"expm1", "x", expm1},
    {"log ln", "x", log},
    {"log2", "x", log2},
    {"log10", "x", log10},
    {"log1p", "x", log1p},
    {"asin arcsin", "x", asin},
    {"acos arccos", "x", acos},
    {"atan arctan", "x", atan},
    {"sinh", "x", sinh},
    {"cosh", "x", cosh},
    {"tanh", "x", tanh},
    {"asinh arcsinh", "x", asinh},
    {"acosh arccosh", "x", acosh},
    {"atanh arctanh", "x", atanh},
    {"erf", "x", erf},
    {"erfc", "x", erfc},
    {"pow power float_power", "x other", pow},
    {"minimum min", "x other", min},
    {"maximum max", "x other", max},
    {"where", "condition x other", where},
    {"quantize", "x precision emax mode", quantize},

    {"rint around nearbyint", "x", direction::rint},
    {"floor", "x", direction::floor},
    {"ceil", "x", direction::ceil},
    {"round", "x", direction::round},
    {"trunc fix", "x", direction::trunc},
    {"odd", "x", direction::odd},

    {"add", "x other alpha=1", "where(alpha == 1, x + other, x + alpha * other)"},
    {"sub subtract", "x other alpha=1", "where(alpha == 1, x - other, x - alpha * other)"},
    {"mul multiply", "x other", "x * other"},
    {"div divide true_divide", "x other", "x / other"},
    {"neg negative", "x", "-x"},
    {"square", "x", "x * x"},
    {"reciprocal", "x", "1 / x"},
    {"rsqrt", "x", "1 / sqrt(x)"},
    {"cbrt", "x", "copysign(abs(x) ** (1 / 3), x)"},
    {"exp10", "x", "10 ** x"},
    {"tan", "x", "sin(x) / cos(x)"},
    {"hypot", "x other", "where(isinf(x) | isinf(other), inf, sqrt(x * x + other * other))"},
    {"logaddexp", "x other", "where(x == other, x + log(2), max(x, other) + log1p(exp(-abs(x - other))))"},
    {"logit", "x", "log(x / (1 - x))"},
    {"lerp", "x end weight", "x + weight * (end - x)"},
    {"frac", "x", "x - trunc(x)"},
    {"float double float32 float64", "x", "x"},

    {"sign sgn", "x", "where(x != x, x, (x > 0) - (x < 0))"},
    {"signbit", "x", "where(x == 0, 1 / x, x) < 0"},
    {"copysign", "x other", "where(signbit(other), -abs(x), abs(x))"},
    {"isnan", "x", "x != x"},
    {"isinf", "x", "abs(x) == inf"},
    {"isfinite", "x", "abs(x) < inf"},
    {"logical_and", "x other", "(x != 0) & (other != 0)"},
    {"logical_or", "x other", "(x != 0) | (other != 0)"},
    {"logical_not", "x", "x == 0"},
    {"fmin", "x other", "where(x != x, other, where(other != other, x, min(x, other)))"},
    {"fmax", "x other", "where(x != x, other, where(other != other, x, max(x, other)))"},
    {"clamp clip", "x min=-inf max=inf", "min(max(x, min), max)"},
    {"clamp_min", "x min", "max(x, min)"},
    {"clamp_max", "x max", "min(x, max)"},

    // x + 0 * x is x, but NaN where that is infinite.
    {"fmod", "x other", "where(isinf(other), x + 0 * x, copysign(x - other * trunc(x / other), x))"},
    {"remainder mod", "x other",
     "copysign(where(isinf(other), where(x * other < 0, other, x) + 0 * x, x - other * floor(x / other)), other)"},
    {"floor_divide", "x other",
     "where(isinf(other) & (x * other < 0), 0 * x - 1, floor(where(other == 0, x, x + 0 * x) / other))"},
    // The angle in the first quadrant, where 0 / 0 counts as 0 and inf / inf as 1.
    {"_angle", "y x", "atan(where(y == 0, 0 * min(x, 1), where(min(x, y) == inf, 1, y / x)))"},
    {"atan2 arctan2", "x other",
     "copysign(where(signbit(other), pi - _angle(abs(x), abs(other)), _angle(abs(x), abs(other))), x)"},

    // As torch.nn.functional defines them.
    {"sigmoid expit", "x", "1 / (1 + exp(-x))"},
    {"logsigmoid", "x", "0 - log1p(exp(-x))"},
    {"relu", "x inplace=0", "max(x, 0)"},
    {"relu6", "x inplace=0", "clamp(x, 0, 6)"},
    {"leaky_relu", "x negative_slope=0.01 inplace=0", "where(x > 0, x, x * negative_slope)"},
    {"prelu", "x weight", "where(x > 0, x, x * weight)"},
    {"elu", "x alpha=1 inplace=0", "where(x > 0, x, alpha * expm1(x))"},
    {"celu", "x alpha=1 inplace=0", "where(x > 0, x, alpha * expm1(x / alpha))"},
    {"selu", "x inplace=0", "1.0507009873554804934193349852946 * elu(x, 1.6732632423543772848170429916717)"},
    {"gelu", "x approximate='none'", "0.5 * x * (1 + erf(x / sqrt(2)))"},
    {"gelu_tanh", "x approximate='tanh'", "0.5 * x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x ** 3)))"},
    {"silu swish", "x inplace=0", "x / (1 + exp(-x))"},
    {"mish", "x inplace=0", "x * tanh(log1p(exp(x)))"},
    {"softplus", "x beta=1 threshold=20", "where(x * beta > threshold, x, log1p(exp(x * beta)) / beta)"},
    {"softsign", "x", "x / (1 + abs(x))"},
    {"hardtanh", "x min=-1 max=1 inplace=0", "clamp(x, min, max)"},
    {"hardsigmoid", "x inplace=0", "relu6(x + 3) / 6"},
    {"hardswish", "x inplace=0", "x * relu6(x + 3) / 6"},
    {"hardshrink", "x lambd=0.5", "where(abs(x) <= lambd, 0, x)"},
    {"softshrink", "x lambd=0.5", "where(x > lambd, x - lambd, where(x < -lambd, x + lambd, abs(0 * x)))"},
    {"tanhshrink", "x", "x - tanh(x)"},
    {"threshold", "x threshold value inplace=0", "where(x <= threshold, value, x)"},

    {"sum reduce_sum", "x axis= keepdims=", reducer::sum},
    {"mean reduce_mean", "x axis= keepdims=", reducer::mean},
    {"amax reduce_max", "x axis= keepdims=", reducer::max},
    {"amin reduce_min", "x axis= keepdims=", reducer::min},
    {"_count", "x axis= keepdims=", reducer::count},
    {"cumsum", "x axis=", reducer::cumsum},
    {"var", "x axis= correction=0 keepdims=", "sum((x - mean(x)) ** 2) / max(_count(x) - correction, 0)"},
    {"std", "x axis= correction=0 keepdims=", "sqrt(var(x, correction=correction))"},
    {"logsumexp", "x axis= keepdims=", "where(isinf(amax(x)), amax(x), amax(x) + log(sum(exp(x - amax(x)))))"},
    {"softmax", "x axis=", "exp(x - amax(x)) / sum(exp(x - amax(x)))"},
    {"log_softmax", "x axis=", "x - amax(x) - log(sum(exp(x - amax(x))))"},
};

// A leading underscore marks a helper of other rows.
std::string key_of(std::string_view name) {
  std::string key = lower_case(name);
  std::erase(key, '_');
  return name.starts_with('_') ? '_' + key : key;
}

}  // namespace

const function_row* find_function(std::string_view name) {
  static const auto by_name = [] {
    std::map<std::string, const function_row*> all;
    for (const function_row& row : functions) {
      std::vector<std::string> names;
      for (const std::string& each : boost::split(names, row.names, boost::is_space())) all[key_of(each)] = &row;
    }
    return all;
  }();
  const std::string key = key_of(name);
  auto found = by_name.find(key);
  // C's modf and remainderf are not mod and remainder.
  if (found == by_name.end() && key.ends_with('f') && key != "modf" && key != "remainderf")
    found = by_name.find(key.substr(0, key.size() - 1));
  return found == by_name.end() ? nullptr : found->second;
}

std::string function_names() {
  std::string all;
  for (const function_row& row : functions) {
    if (!row.names.starts_with('_')) all.append(" ").append(row.names.substr(0, row.names.find(' ')));
  }
  return all.substr(1);
}

std::string_view parameter_for(std::string_view keyword) {
  static const std::map<std::string_view, std::string_view> others{
      {"input", "x"},          {"dim", "axis"},           {"axes", "axis"},
      {"keepdim", "keepdims"}, {"keep_dims", "keepdims"}, {"a_min", "min"},
      {"min_val", "min"},      {"a_max", "max"},          {"max_val", "max"},
      {"exponent", "other"},   {"ddof", "correction"},    {"unbiased", "correction"}};
  const auto found = others.find(keyword);
  return found == others.end() ? keyword : found->second;
}

}  // namespace ulpgate::reference
