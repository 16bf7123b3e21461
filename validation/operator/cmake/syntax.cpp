#include "validation/operator/cmake/syntax.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cctype>
#include <optional>
#include <utility>

#include "validation/files/disk.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

bool is_space(char letter) { return std::isspace(static_cast<unsigned char>(letter)) != 0; }
bool is_in_name(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

class command_reader {
 public:
  command_reader(const std::filesystem::path& file, std::string_view text) : file_(file), rest_(text) {}

  std::vector<cmake_command> read_all() {
    accept("\xef\xbb\xbf");
    std::vector<cmake_command> commands;
    for (skip_blanks(); !rest_.empty(); skip_blanks()) {
      const std::string name(take(std::ranges::find_if_not(rest_, is_in_name) - rest_.begin()));
      skip_blanks();
      if (name.empty() || !accept("(")) fail(line_, "expected a command");
      read_arguments();
      commands.push_back({boost::to_lower_copy(name), std::exchange(words_, {})});
    }
    return commands;
  }

 private:
  [[noreturn]] void fail(int line, std::string_view cause) const {
    throw usage_error("{}:{}: {}", file_.string(), line, cause);
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    return taken;
  }

  bool accept(std::string_view text) { return rest_.starts_with(text) && !take(text.size()).empty(); }

  // The length of what [[ or [=[ encloses, with its brackets.
  std::optional<std::size_t> bracketed_length() const {
    const std::size_t second = rest_.find_first_not_of('=', 1);
    if (!rest_.starts_with('[') || second == std::string_view::npos || rest_[second] != '[') return {};
    const std::string closing = "]" + std::string(second - 1, '=') + "]";
    const std::size_t end = rest_.find(closing);
    if (end == std::string_view::npos) fail(line_, "this bracket is never closed");
    return end + closing.size();
  }

  void skip_blanks() {
    while (!rest_.empty() && (is_space(rest_[0]) || rest_[0] == '#'))
      take(accept("#") ? bracketed_length().value_or(rest_.find('\n')) : 1);
  }

  void end_word() {
    if (!word_.text.empty()) words_.push_back(std::exchange(word_, {}));
  }

  void take_letter() {
    if (accept("\\\n") || accept("\\\r\n")) return;
    accept("\\");
    const std::string_view letter = take(1);
    if (letter.empty() || is_space(letter[0]) || letter[0] == ';') return end_word();
    if (word_.text.empty()) word_ = {.file = file_, .line = line_};
    word_.text += letter;
  }

  void read_quoted() {
    for (const int first_line = line_; !accept("\""); take_letter()) {
      if (rest_.empty()) fail(first_line, "this quote is never closed");
    }
  }

  void read_bracketed(std::size_t length) {
    const std::size_t opening = take(rest_.find('[', 1) + 1).size();
    const std::size_t left = rest_.size() - (length - 2 * opening);
    while (rest_.size() > left) rest_[0] == '\\' ? void(take(1)) : take_letter();
    take(opening);
  }

  void read_arguments() {
    const int first_line = line_;
    for (int depth = 1; depth != 0;) {
      if (rest_.empty()) fail(first_line, "this command is never closed");
      if (rest_[0] == '#') {
        end_word();
        skip_blanks();
      } else if (rest_[0] == '(' || rest_[0] == ')') {
        end_word();
        depth += rest_[0] == '(' ? 1 : -1;
        words_.push_back({std::string(take(1)), file_, line_});
      } else if (accept("\"")) {
        read_quoted();
      } else if (const std::optional<std::size_t> length = word_.text.empty() ? bracketed_length() : std::nullopt) {
        read_bracketed(*length);
      } else {
        take_letter();
      }
    }
    words_.pop_back();
  }

  const std::filesystem::path& file_;
  std::string_view rest_;
  int line_ = 1;
  cmake_word word_;
  std::vector<cmake_word> words_;
};

}  // namespace

std::vector<cmake_command> read_cmake_commands(const std::filesystem::path& file) {
  const std::string text = read_text(file);
  return command_reader(file, text).read_all();
}

}  // namespace ulpgate
