#include "reference/formula/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "reference/formula/formula.h"
#include "reference/formula/spelling.h"

namespace ulpgate::reference {
namespace {

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }
bool is_space(char letter) { return std::isspace(static_cast<unsigned char>(letter)) != 0; }
bool is_name_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }
bool is_not_ascii(char letter) { return static_cast<unsigned char>(letter) > 0x7f; }

}  // namespace

scanner::scanner(std::string_view text) : text_(in_ascii(text)) {
  at_ = std::ranges::find_if(text_, is_not_ascii) - text_.begin();
  if (const std::size_t first = at_; first != text_.size()) {
    const std::string_view sign = take_while(is_not_ascii);
    fail(first, sign.starts_with("√") ? "a root needs brackets: write sqrt(...)"
                                      : fmt::format("'{}' has no meaning in a formula", sign));
  }
  at_ = 0;
}

void scanner::fail(std::size_t column, std::string_view cause) const {
  constexpr std::size_t context = 60;
  const std::size_t first = column > context ? column - context : 0;
  std::string shown = text_.substr(first, 2 * context);
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  throw formula_error(
      fmt::format("formula, column {}: {}\n  {}\n  {:>{}}", column + 1, cause, shown, '^', column - first + 1));
}

std::size_t scanner::column() {
  take_while(is_space);
  return at_;
}

bool scanner::take(std::string_view token) {
  if (!std::string_view(text_).substr(column()).starts_with(token)) return false;
  at_ += token.size();
  return true;
}

bool scanner::take_word(std::string_view word) {
  const std::size_t first = column();
  if (lower_case(name()) == word) return true;
  at_ = first;
  return false;
}

void scanner::expect(std::string_view token) {
  if (!take(token)) fail(at_, fmt::format("expected '{}'", token));
}

std::string_view scanner::name() { return is_digit(peek()) ? std::string_view() : take_while(is_name_letter); }

std::optional<std::string_view> scanner::quoted() {
  const char quote = peek();
  if (quote != '\'' && quote != '"') return {};
  const std::size_t first = at_ + 1;
  const std::size_t end = text_.find(quote, first);
  if (end == std::string::npos) fail(at_, "this quotation mark is never closed");
  at_ = end + 1;
  return std::string_view(text_).substr(first, end - first);
}

std::optional<decimal> scanner::number() {
  if (!is_digit(peek()) && peek() != '.') return {};
  const std::size_t first = at_;
  decimal read{std::string(take_while(is_digit))};
  if (take_letter('.')) {
    const std::string_view fraction = take_while(is_digit);
    read.digits += fraction;
    read.exponent = -static_cast<int>(fraction.size());
  }
  if (read.digits.empty() || read.digits.size() > 200) fail(first, "expected a number of 1 to 200 digits");
  if (take_letter('e')) {
    const bool negative = take("-");
    if (!negative) take("+");
    const std::string_view digits = take_while(is_digit);
    int written = 0;
    if (std::from_chars(digits.begin(), digits.end(), written).ec != std::errc{} || written > 1000)
      fail(at_, "expected an exponent of at most 1000");
    read.exponent += negative ? -written : written;
  }
  take_letter('f');
  for (; read.exponent < 0 && read.digits.size() > 1 && read.digits.back() == '0'; ++read.exponent)
    read.digits.pop_back();
  return read;
}

std::string_view scanner::take_while(bool (*belongs)(char)) {
  const std::size_t first = at_;
  while (at_ < text_.size() && belongs(text_[at_])) ++at_;
  return std::string_view(text_).substr(first, at_ - first);
}

bool scanner::take_letter(char lower) {
  if (std::tolower(static_cast<unsigned char>(text_[at_])) != lower) return false;
  ++at_;
  return true;
}

}  // namespace ulpgate::reference
