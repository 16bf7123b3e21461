// A recursive-descent parser with Python's precedence. Decimal constants become exact steps, so 0.1 is 1 / 10.
#include "reference/formula/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "reference/formula/calls.h"
#include "reference/formula/formula.h"
#include "reference/formula/spelling.h"

namespace ulpgate::reference {
namespace {

using enum operation;

const std::map<std::string, call_style> modules = {{"np", call_style::numpy},    {"numpy", call_style::numpy},
                                                   {"scipy", call_style::numpy}, {"torch", call_style::torch},
                                                   {"nn", call_style::torch},    {"functional", call_style::torch},
                                                   {"f", call_style::torch},     {"special", call_style::numpy},
                                                   {"math", call_style::plain},  {"std", call_style::plain}};

const std::set<std::string> float_types = {"float", "double", "half", "float16", "bfloat16", "float32", "float64"};

class parser {
 public:
  parser(std::string_view text, std::map<std::string_view, int> variables, step_list& list,
         const parse_context& context)
      : text_(text), variables_(std::move(variables)), list_(list), context_(context), first_step_(list.steps.size()) {}

  int whole() {
    const int result = expression();
    if (!text_.is_at_end()) fail("expected an operator or the end of the formula");
    return result;
  }

 private:
  [[noreturn]] void fail(std::string_view cause) { text_.fail(text_.column(), cause); }

  void descend() {
    if (++depth_ > deepest_formula) fail(fmt::format("it is nested more than {} deep", deepest_formula));
    limit_steps();
  }

  void limit_steps() {
    if (list_.steps.size() > first_step_ + most_steps) fail(fmt::format("it has more than {} operations", most_steps));
  }

  int expression() {
    const int first = comparison();
    const bool is_python = text_.take_word("if");
    if (!is_python && !text_.take("?")) return first;
    descend();
    const int second = is_python ? comparison() : expression();
    if (is_python ? !text_.take_word("else") : !text_.take(":")) fail(is_python ? "expected 'else'" : "expected ':'");
    const int otherwise = expression();
    --depth_;
    return is_python ? list_.apply(where, second, first, otherwise) : list_.apply(where, first, second, otherwise);
  }

  int comparison() {
    const int left = either();
    constexpr std::tuple<std::string_view, operation, bool> symbols[] = {
        {"<=", less_equal, false}, {">=", less_equal, true}, {"==", equal, false},
        {"!=", not_equal, false},  {"<", less, false},       {">", less, true}};
    for (const auto& [symbol, code, swapped] : symbols) {
      if (!text_.take(symbol)) continue;
      const int right = either();
      if (text_.peek() == '<' || text_.peek() == '>')
        fail("comparisons do not chain: multiply two of them, in parentheses");
      return truth(swapped ? list_.apply(code, right, left) : list_.apply(code, left, right));
    }
    return left;
  }

  int truth(int value) { return *truths_.insert(value).first; }

  // Of other numbers, & | and ~ would be bitwise.
  int condition(int value) {
    const operation code = list_.steps[value].code;
    if (!truths_.contains(value) && code != less && code != equal && code != not_equal)
      fail("&, | and ~ take comparisons, each in parentheses");
    return value;
  }

  int either() {
    int left = both();
    while (text_.take("|")) left = truth(list_.apply(max, condition(left), condition(both())));
    return left;
  }

  int both() {
    int left = sum();
    while (text_.take("&")) left = truth(list_.apply(min, condition(left), condition(sum())));
    return left;
  }

  int sum() {
    int left = product();
    while (text_.peek() == '+' || text_.peek() == '-') {
      const operation code = text_.take("+") ? add : sub;
      if (code == sub) text_.expect("-");
      left = list_.apply(code, left, product());
    }
    return left;
  }

  int product() {
    for (int left = factor();;) {
      if (text_.take("//")) {
        left = with_next_factor("floor_divide", left);
      } else if (text_.take("%")) {
        left = with_next_factor("remainder", left);
      } else if (text_.take("*")) {
        left = list_.apply(mul, left, factor());
      } else if (text_.take("/")) {
        left = list_.apply(div, left, factor());
      } else {
        return left;
      }
    }
  }

  int with_next_factor(const char* function, int left) {
    return append_call({.name = function, .arguments = {{.steps = {left}}, {.steps = {factor()}}}}, text_, list_, {});
  }

  int factor() {
    descend();
    int result = 0;
    if (text_.take("-")) {
      result = list_.apply(neg, factor());
    } else if (text_.take("+")) {
      result = factor();
    } else if (text_.take("~")) {
      const int operand = condition(factor());
      result = list_.apply(equal, operand, list_.number(0));
    } else {
      result = atom();
      while (text_.take(".")) result = method(result);
      if (text_.take("**") || text_.take("^")) result = list_.power(result, factor());
    }
    --depth_;
    return result;
  }

  int atom() {
    if (text_.take("(")) {
      const int inner = expression();
      text_.expect(")");
      return inner;
    }
    if (const std::optional<decimal> number = text_.number()) return literal(*number);
    const std::size_t column = text_.column();
    const auto [name, module] = qualified_name();
    if (name.empty()) fail("expected a number, a name or '('");
    if (text_.take("(")) return call({column, std::string(name), module.value_or(call_style::plain)});
    if (const std::optional<int> value = module ? constant_named(lower_case(name)) : value_named(name, column))
      return *value;
    if (context_.any_name) return *context_.any_name;
    std::string known;
    for (const auto& variable : variables_) known += fmt::format("{}, ", variable.first);
    text_.fail(column, fmt::format("unknown name '{}'; the names are {}pi, e, inf and nan", name, known));
  }

  // The last word of torch.nn.functional.relu, and whose it is.
  std::pair<std::string_view, std::optional<call_style>> qualified_name() {
    std::optional<call_style> style;
    for (std::string_view name = text_.name();; name = text_.name()) {
      const auto module = modules.find(lower_case(name));
      if (module == modules.end() || (!style && variables_.contains(name)) || !(text_.take(".") || text_.take("::")))
        return {name, style};
      style = style.value_or(module->second);
    }
  }

  // A name as it is written comes before one in another case.
  std::optional<int> value_named(std::string_view name, std::size_t column) {
    if (const auto found = variables_.find(name); found != variables_.end()) return found->second;
    if (const std::optional<int> value = constant_named(name)) return value;
    const auto is_alike = [&](const auto& variable) { return lower_case(variable.first) == lower_case(name); };
    const auto alike = std::ranges::count_if(variables_, is_alike);
    if (alike > 1)
      text_.fail(column, fmt::format("several names differ from '{}' only in case; write one exactly", name));
    return alike == 1 ? std::ranges::find_if(variables_, is_alike)->second : constant_named(lower_case(name));
  }

  std::optional<int> constant_named(std::string_view name) {
    if (name == "pi" || name == "m_pi") return list_.append({pi});
    if (name == "e") return list_.apply(exp, list_.number(1));
    if (name == "inf" || name == "infinity") return list_.number(HUGE_VAL);
    if (name == "nan") return list_.number(std::nan(""));
    if (name == "true" || name == "false") return list_.number(name == "true" ? 1 : 0);
    return {};
  }

  int method(int object) {
    limit_steps();
    const std::size_t column = text_.column();
    const std::string name(text_.name());
    if (name.empty() || !text_.take("(")) text_.fail(column, "expected a call after the dot, such as x.exp()");
    if (name == "where") text_.fail(column, "write where(condition, a, b)");
    if (name != "astype" && name != "to") return call({column, name, call_style::method, {{column, "", {object}}}});
    const std::optional<std::string_view> quoted = text_.quoted();
    if (!float_types.contains(std::string(quoted ? *quoted : qualified_name().first)))
      text_.fail(column, "only a conversion to a float type can be left in; round with trunc, rint or quantize");
    text_.expect(")");
    return object;
  }

  // From after the opening bracket.
  int call(function_call called) {
    const std::string name = lower_case(called.name);
    while (!text_.take(")")) {
      const bool is_mode = name == "quantize" && called.arguments.size() == 3;
      called.arguments.push_back(argument(is_mode));
      if (text_.peek() != ')' && !text_.take(",")) fail("expected ')' or ','");
    }
    if (name == "float" && called.arguments.size() == 1) {
      const std::string& word = called.arguments[0].word;
      if (word == "inf" || word == "-inf" || word == "nan") return parse(word, {}, list_);
    }
    const int value = append_call(std::move(called), text_, list_, context_);
    // PyTorch gives an extreme along an axis together with its index.
    const bool is_pair = (name == "max" || name == "min") && list_.steps[value].code == input;
    if (is_pair && !text_.take(".values")) text_.take("[0]");
    return value;
  }

  call_argument argument(bool is_word) {
    call_argument read{text_.column(), lower_case(text_.name())};
    if (read.keyword.empty() || text_.take("==") || !text_.take("=")) {
      read.keyword.clear();
      text_.return_to(read.column);
    }
    if (const std::optional<std::string_view> word = text_.quoted()) {
      read.word = lower_case(*word);
    } else if (is_word || read.keyword == "approximate") {  // A shell may have taken its quotation marks.
      read.word = lower_case(text_.name());
    } else if (text_.take_word("none")) {
      read.word = "none";
    } else {
      read.steps = is_at_axes() ? axes() : std::vector{expression()};
    }
    return read;
  }

  // A list, or a tuple that begins with a plain number.
  bool is_at_axes() {
    const std::size_t first = text_.column();
    const bool is_open = text_.take("(");
    text_.take("-");
    const bool is_tuple = is_open && text_.number() && text_.peek() == ',';
    text_.return_to(first);
    return is_tuple || text_.peek() == '[';
  }

  std::vector<int> axes() {
    const std::string_view end = text_.take("[") ? "]" : ")";
    if (end == ")") text_.expect("(");
    std::vector<int> all;
    descend();
    while (!text_.take(end)) {
      all.push_back(expression());
      if (text_.peek() != end[0]) text_.expect(",");
    }
    --depth_;
    return all;
  }

  int literal(const decimal& number) {
    // Fifteen digits at a time are exact in a double.
    constexpr std::size_t group = 15;
    int value = -1;
    for (std::size_t first = 0; first < number.digits.size(); first += group) {
      const std::string piece = number.digits.substr(first, group);
      const int next = list_.number(static_cast<double>(std::stoll(piece)));
      value =
          value < 0 ? next : list_.apply(add, list_.apply(mul, value, ten_to(static_cast<int>(piece.size()))), next);
    }
    const int exponent = number.exponent;
    return exponent == 0 ? value : list_.apply(exponent > 0 ? mul : div, value, ten_to(std::abs(exponent)));
  }

  int ten_to(int exponent) { return list_.power(list_.number(10), list_.number(exponent)); }

  scanner text_;
  std::map<std::string_view, int> variables_;
  step_list& list_;
  const parse_context& context_;
  std::size_t first_step_;
  std::set<int> truths_;  // The steps that are 1 or 0.
  int depth_ = 0;
};

}  // namespace

int parse(std::string_view text, std::map<std::string_view, int> names, step_list& list, const parse_context& context) {
  return parser(text, std::move(names), list, context).whole();
}

}  // namespace ulpgate::reference
