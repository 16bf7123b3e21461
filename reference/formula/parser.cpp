// A recursive-descent parser with Python's precedence. Decimal constants become exact steps, so 0.1 is 1 / 10.
#include "reference/formula/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <optional>
#include <tuple>

#include "reference/formula/formula.h"

namespace ulpgate::reference {
namespace {

using enum operation;

const std::map<std::string_view, operation> primitives = {
    {"abs", abs},     {"sqrt", sqrt},   {"sin", sin},     {"cos", cos},     {"exp", exp},     {"exp2", exp2},
    {"expm1", expm1}, {"log", log},     {"ln", log},      {"log2", log2},   {"log10", log10}, {"log1p", log1p},
    {"asin", asin},   {"acos", acos},   {"atan", atan},   {"sinh", sinh},   {"cosh", cosh},   {"tanh", tanh},
    {"asinh", asinh}, {"acosh", acosh}, {"atanh", atanh}, {"erf", erf},     {"erfc", erfc},   {"pow", pow},
    {"min", min},     {"max", max},     {"minimum", min}, {"maximum", max}, {"where", where}};

const std::map<std::string_view, direction> directions = {{"rint", direction::rint},   {"floor", direction::floor},
                                                          {"ceil", direction::ceil},   {"round", direction::round},
                                                          {"trunc", direction::trunc}, {"odd", direction::odd}};

// Functions of x that are formulas themselves.
const std::map<std::string_view, std::string_view> derived = {{"rsqrt", "1 / sqrt(x)"},
                                                              {"tan", "sin(x) / cos(x)"},
                                                              {"sigmoid", "1 / (1 + exp(-x))"},
                                                              {"sign", "where(x != x, x, (x > 0) - (x < 0))"}};

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }
bool is_name_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

class parser {
 public:
  parser(std::string_view text, std::map<std::string_view, int> variables, step_list& list)
      : text_(text), variables_(std::move(variables)), list_(list), first_step_(list.steps.size()) {}

  int whole() {
    const int result = comparison();
    if (peek() != '\0' || at_ < text_.size()) fail(at_, "expected an operator or the end of the formula");
    return result;
  }

 private:
  [[noreturn]] void fail(std::size_t column, std::string_view cause) const {
    constexpr std::size_t context = 60;
    const std::size_t first = column > context ? column - context : 0;
    std::string shown(text_.substr(first, 2 * context));
    std::ranges::replace_if(
        shown, [](unsigned char letter) { return letter < ' '; }, ' ');
    throw formula_error(
        fmt::format("formula, column {}: {}\n  {}\n  {:>{}}", column + 1, cause, shown, '^', column - first + 1));
  }

  char peek() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_])) != 0) ++at_;
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool take(std::string_view token) {
    peek();
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail(at_, fmt::format("expected '{}'", token));
  }

  std::string_view take_while(bool (*belongs)(char)) {
    const std::size_t first = at_;
    while (at_ < text_.size() && belongs(text_[at_])) ++at_;
    return text_.substr(first, at_ - first);
  }

  int comparison() {
    const int left = sum();
    constexpr std::tuple<std::string_view, operation, bool> symbols[] = {
        {"<=", less_equal, false}, {">=", less_equal, true}, {"==", equal, false},
        {"!=", not_equal, false},  {"<", less, false},       {">", less, true}};
    for (const auto& [symbol, code, swapped] : symbols) {
      if (!take(symbol)) continue;
      const int right = sum();
      if (peek() == '<' || peek() == '>') fail(at_, "comparisons do not chain: multiply two of them, in parentheses");
      return swapped ? list_.apply(code, right, left) : list_.apply(code, left, right);
    }
    return left;
  }

  int sum() {
    int left = product();
    while (peek() == '+' || peek() == '-') {
      const operation code = text_[at_++] == '+' ? add : sub;
      left = list_.apply(code, left, product());
    }
    return left;
  }

  int product() {
    int left = factor();
    while (peek() == '*' || peek() == '/') {
      const operation code = text_[at_++] == '*' ? mul : div;
      left = list_.apply(code, left, factor());
    }
    return left;
  }

  int factor() {
    if (++depth_ > deepest_formula) fail(at_, fmt::format("it is nested more than {} deep", deepest_formula));
    if (list_.steps.size() > first_step_ + most_steps)
      fail(at_, fmt::format("it has more than {} operations", most_steps));
    int result = 0;
    if (take("-")) {
      result = list_.apply(neg, factor());
    } else if (take("+")) {
      result = factor();
    } else {
      result = atom();
      if (take("**") || take("^")) result = list_.power(result, factor());
    }
    --depth_;
    return result;
  }

  int atom() {
    if (take("(")) {
      const int inner = comparison();
      expect(")");
      return inner;
    }
    if (is_digit(peek()) || peek() == '.') return literal();
    const std::size_t column = at_;
    const std::string_view name = take_while(is_name_letter);
    if (name.empty()) fail(column, "expected a number, a name or '('");
    if (take("(")) return call(name, column);
    if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
    if (name == "pi") return list_.append({pi});
    if (name == "e") return list_.apply(exp, list_.number(1));
    if (name == "inf") return list_.number(std::numeric_limits<double>::infinity());
    if (name == "nan") return list_.number(std::numeric_limits<double>::quiet_NaN());
    std::string known;
    for (const auto& variable : variables_) known += fmt::format("{}, ", variable.first);
    fail(column, fmt::format("unknown name '{}'; the names are {}pi, e, inf and nan", name, known));
  }

  int call(std::string_view name, std::size_t column) {
    const int first = comparison();
    int result = 0;
    if (const auto primitive = primitives.find(name); primitive != primitives.end()) {
      int operands[3] = {first};
      for (int at = 1; at < arity_of(primitive->second); ++at) {
        expect(",");
        operands[at] = comparison();
      }
      result = primitive->second == pow ? list_.power(first, operands[1])
                                        : list_.apply(primitive->second, first, operands[1], operands[2]);
    } else if (const auto mode = directions.find(name); mode != directions.end()) {
      result = list_.append({.code = to_integer, .operands = {first}, .mode = mode->second});
    } else if (const auto body = derived.find(name); body != derived.end()) {
      result = parser(body->second, {{"x", first}}, list_).whole();
    } else if (name == "quantize") {
      result = list_.append(
          {.code = quantize, .operands = {first}, .precision = setting(2, 50), .max_exponent = setting(1, 500)});
      result = with_direction(result);
    } else {
      std::string known;
      for (const auto& entry : primitives) known += fmt::format("{} ", entry.first);
      for (const auto& entry : derived) known += fmt::format("{} ", entry.first);
      for (const auto& entry : directions) known += fmt::format("{} ", entry.first);
      fail(column, fmt::format("unknown function '{}'; the functions are {}quantize", name, known));
    }
    expect(")");
    return result;
  }

  std::optional<int> integer(int largest) {
    const std::string_view digits = take_while(is_digit);
    int value = 0;
    if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc{} || value > largest) return {};
    return value;
  }

  int setting(int smallest, int largest) {
    expect(",");
    peek();
    const std::size_t column = at_;
    const int value = integer(largest).value_or(-1);
    if (value < smallest) fail(column, fmt::format("expected a whole number from {} to {}", smallest, largest));
    return value;
  }

  int with_direction(int quantizing) {
    expect(",");
    peek();
    const std::size_t column = at_;
    const auto mode = directions.find(take_while(is_name_letter));
    if (mode == directions.end()) fail(column, "expected rint, floor, ceil, round, trunc or odd");
    step directed = list_.steps[quantizing];
    directed.mode = mode->second;
    return list_.append(directed);
  }

  int literal() {
    const std::size_t column = at_;
    std::string digits(take_while(is_digit));
    int exponent = 0;
    if (at_ < text_.size() && text_[at_] == '.') {
      ++at_;
      const std::string_view fraction = take_while(is_digit);
      digits += fraction;
      exponent = -static_cast<int>(fraction.size());
    }
    if (digits.empty() || digits.size() > 200) fail(column, "expected a number of 1 to 200 digits");
    if (at_ < text_.size() && std::tolower(static_cast<unsigned char>(text_[at_])) == 'e') {
      ++at_;
      const bool negative = take("-");
      if (!negative) take("+");
      const std::optional<int> written = integer(1000);
      if (!written) fail(at_, "expected an exponent of at most 1000");
      exponent += negative ? -*written : *written;
    }
    for (; exponent < 0 && digits.size() > 1 && digits.back() == '0'; ++exponent) digits.pop_back();

    // Fifteen digits at a time are exact in a double.
    constexpr std::size_t group = 15;
    int value = -1;
    for (std::size_t first = 0; first < digits.size(); first += group) {
      const std::string piece = digits.substr(first, group);
      const int next = list_.number(static_cast<double>(std::stoll(piece)));
      value =
          value < 0 ? next : list_.apply(add, list_.apply(mul, value, ten_to(static_cast<int>(piece.size()))), next);
    }
    return exponent == 0 ? value : list_.apply(exponent > 0 ? mul : div, value, ten_to(std::abs(exponent)));
  }

  int ten_to(int exponent) { return list_.power(list_.number(10), list_.number(exponent)); }

  std::string_view text_;
  std::map<std::string_view, int> variables_;
  step_list& list_;
  std::size_t first_step_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

int parse(std::string_view text, std::map<std::string_view, int> names, step_list& list) {
  return parser(text, std::move(names), list).whole();
}

}  // namespace ulpgate::reference
