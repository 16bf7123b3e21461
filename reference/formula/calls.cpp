#include "reference/formula/calls.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cmath>

#include "reference/formula/functions.h"
#include "reference/formula/spelling.h"

namespace ulpgate::reference {
namespace {

class call_builder {
 public:
  call_builder(function_call call, const scanner& text, step_list& list, const parse_context& context)
      : call_(std::move(call)), text_(text), list_(list), context_(context), row_(find_function(meant_name())) {
    if (row_ == nullptr) fail(fmt::format("unknown function '{}'; the functions are {}", call_.name, function_names()));
    std::vector<std::string> written;
    for (const std::string& each : boost::split(written, row_->parameters, boost::is_space())) {
      const std::size_t sign = each.find('=');
      parameters_.push_back(each.substr(0, sign));
      if (sign != std::string::npos) defaults_[parameters_.back()] = each.substr(sign + 1);
    }
    bind_arguments();
  }

  int append() {
    return std::visit([this](auto meaning) { return append(meaning); }, row_->meaning);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const { text_.fail(call_.column, cause); }
  bool takes(std::string_view parameter) const { return std::ranges::count(parameters_, parameter) != 0; }

  const call_argument* by_keyword(std::string_view parameter) const {
    const auto found = std::ranges::find(call_.arguments, parameter,
                                         [](const call_argument& each) { return parameter_for(each.keyword); });
    return found == call_.arguments.end() ? nullptr : &*found;
  }

  std::optional<int> whole_number(int at) const {
    const bool is_negated = list_.steps[at].code == operation::neg;
    const step& size = list_.steps[is_negated ? list_.steps[at].operands[0] : at];
    if (size.code != operation::constant || size.constant != std::floor(size.constant) || std::abs(size.constant) > 1e6)
      return {};
    return static_cast<int>(is_negated ? -size.constant : size.constant);
  }

  // Some names stand for two functions.
  std::string meant_name() const {
    std::string name = lower_case(call_.name);
    const std::vector<call_argument>& arguments = call_.arguments;
    if (name == "round" && call_.style != call_style::plain) return "rint";
    if (name == "gelu" && arguments.size() == 2 && arguments[1].word == "tanh") return "gelu_tanh";
    if (name != "max" && name != "min") return call_.name;
    if (arguments.size() < 2 || by_keyword("axis") != nullptr || by_keyword("keepdims") != nullptr) return "a" + name;
    if (call_.style == call_style::plain) return name;
    if (arguments[1].steps.size() == 1 && !whole_number(arguments[1].steps[0])) return name;
    if (call_.style == call_style::method) return "a" + name;
    fail(fmt::format("this number may be an axis or a bound: write axis= before it, or call {}imum", name));
  }

  void bind_arguments() {
    const std::string usage = fmt::format("{} takes ({})", call_.name, fmt::join(parameters_, ", "));
    bool has_keyword = false;
    for (std::size_t at = 0; at < call_.arguments.size(); ++at) {
      const call_argument& each = call_.arguments[at];
      if (each.keyword.empty() && has_keyword) text_.fail(each.column, "an argument after a named one needs a name");
      has_keyword = !each.keyword.empty();
      if (!has_keyword && at >= parameters_.size()) text_.fail(each.column, "one argument too many: " + usage);
      const std::string parameter(has_keyword ? parameter_for(each.keyword) : std::string_view(parameters_[at]));
      if (!takes(parameter)) text_.fail(each.column, fmt::format("unknown argument '{}': {}", each.keyword, usage));
      if (!given_.emplace(parameter, &each).second) text_.fail(each.column, parameter + " is given twice");
    }
    for (const std::string& parameter : parameters_) {
      if (given(parameter) == nullptr && !defaults_.contains(parameter))
        fail(fmt::format("'{}' is missing: {}", parameter, usage));
    }
  }

  const call_argument* given(const std::string& parameter) const {
    const auto found = given_.find(parameter);
    return found == given_.end() || found->second->word == "none" ? nullptr : found->second;
  }

  int value_of(const std::string& parameter) {
    const call_argument* argument = given(parameter);
    if (argument == nullptr) return parse(parameter == "correction" ? correction() : defaults_[parameter], {}, list_);
    if (argument->steps.size() != 1) text_.fail(argument->column, "expected a number or a formula");
    return argument->steps[0];
  }

  int setting(const std::string& parameter, int smallest, int largest) {
    const int value = whole_number(value_of(parameter)).value_or(smallest - 1);
    if (value < smallest || value > largest)
      text_.fail(given(parameter)->column, fmt::format("expected a whole number from {} to {}", smallest, largest));
    return value;
  }

  // A variance divides by n in NumPy, and by n - 1 in PyTorch. A method shows whose it is by its word for the axis.
  std::string correction() const {
    if (call_.style != call_style::method) return call_.style == call_style::torch ? "1" : "0";
    const call_argument* axis = by_keyword("axis");
    if (axis == nullptr) fail("NumPy divides by n here, and PyTorch by n - 1: add correction=0 or correction=1");
    return axis->keyword == "dim" ? "1" : "0";
  }

  std::vector<int> axes() const {
    const call_argument* argument = given("axis");
    if (argument == nullptr) {
      if (context_.axes != nullptr) return *context_.axes;
      const bool is_softmax = row_->names.ends_with("softmax");
      return given_.contains("axis") || (call_.style != call_style::plain && !is_softmax) ? std::vector<int>()
                                                                                          : std::vector{-1};
    }
    std::vector<int> all;
    for (const int each : argument->steps) {
      if (const std::optional<int> axis = whole_number(each)) all.push_back(*axis);
    }
    if (all.empty() || all.size() != argument->steps.size())
      text_.fail(argument->column, "an axis is a whole number, or an attribute that holds one");
    return all;
  }

  std::optional<bool> keeps_axes() {
    if (given("keepdims") != nullptr) return setting("keepdims", 0, 1) == 1;
    return context_.axes != nullptr || !takes("keepdims") ? std::optional(true) : std::nullopt;
  }

  reduction_list& reductions() const {
    if (context_.reductions == nullptr)
      fail(call_.name + " reduces along an axis, and this formula is of single values");
    context_.reductions->is_used = true;
    return *context_.reductions;
  }

  int reduced(reducer kind, int operand) {
    std::vector<reduction>& all = reductions().all;
    const reduction wanted{kind, operand, axes(), keeps_axes()};
    const auto position = std::ranges::find(all, wanted) - all.begin();
    if (position == std::ssize(all)) all.push_back(wanted);
    return list_.apply(operation::input, reductions().first_input + static_cast<int>(position));
  }

  int append(reducer kind) { return reduced(kind, value_of("x")); }

  int append(direction mode) {
    return list_.append({.code = operation::to_integer, .operands = {value_of("x")}, .mode = mode});
  }

  int append(operation code) {
    if (code == operation::quantize) return append_quantize();
    int operands[3] = {};
    for (int at = 0; at < arity_of(code); ++at) operands[at] = value_of(parameters_[at]);
    return code == operation::pow ? list_.power(operands[0], operands[1])
                                  : list_.apply(code, operands[0], operands[1], operands[2]);
  }

  int append_quantize() {
    const function_row* rounding = find_function(given("mode")->word);
    if (rounding == nullptr || !std::holds_alternative<direction>(rounding->meaning))
      text_.fail(given("mode")->column, "expected rint, floor, ceil, round, trunc or odd");
    return list_.append({.code = operation::quantize,
                         .operands = {value_of("x")},
                         .mode = std::get<direction>(rounding->meaning),
                         .precision = setting("precision", 2, 50),
                         .max_exponent = setting("emax", 1, 500)});
  }

  int append(std::string_view body) {
    reduction_list* const all = takes("axis") ? &reductions() : nullptr;
    std::map<std::string_view, int> names;
    for (const std::string& parameter : parameters_) {
      if (parameter == "approximate") {
        const call_argument* form = given(parameter);
        if (form != nullptr && form->word != "tanh") text_.fail(form->column, "expected 'none' or 'tanh'");
      } else if (parameter != "axis" && parameter != "keepdims") {
        names[parameter] = value_of(parameter);
      }
    }
    if (all == nullptr) return parse(body, names, list_);
    const std::vector<int> along = axes();
    const int kept = parse(body, names, list_, {.reductions = all, .axes = &along});
    // The largest of one value is that value, so this step only drops the axes.
    return keeps_axes().value_or(false) ? kept : reduced(reducer::max, kept);
  }

  function_call call_;
  const scanner& text_;
  step_list& list_;
  const parse_context& context_;
  const function_row* row_;
  std::vector<std::string> parameters_;
  std::map<std::string, std::string> defaults_;
  std::map<std::string, const call_argument*> given_;
};

}  // namespace

int append_call(function_call call, const scanner& text, step_list& list, const parse_context& context) {
  return call_builder(std::move(call), text, list, context).append();
}

}  // namespace ulpgate::reference
