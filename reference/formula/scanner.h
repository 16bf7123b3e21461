// Reads a formula's text from left to right, and points at a column when it is wrong.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ulpgate::reference {

// digits * 10^exponent
struct decimal {
  std::string digits;
  int exponent = 0;
};

// Each call first skips white space.
class scanner {
 public:
  explicit scanner(std::string_view text);

  [[noreturn]] void fail(std::size_t column, std::string_view cause) const;

  std::size_t column();
  void return_to(std::size_t column) { at_ = column; }
  bool is_at_end() { return column() == text_.size(); }
  char peek() { return is_at_end() ? '\0' : text_[at_]; }

  bool take(std::string_view token);
  bool take_word(std::string_view word);  // Unless it only begins a longer name.
  void expect(std::string_view token);
  std::string_view name();  // Empty if there is none.
  std::optional<std::string_view> quoted();
  std::optional<decimal> number();

 private:
  std::string_view take_while(bool (*belongs)(char));
  bool take_letter(char lower);

  std::string text_;
  std::size_t at_ = 0;
};

}  // namespace ulpgate::reference
