#include "validation/operator/toolchain/launch_syntax.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <vector>

namespace ulpgate {
namespace {

using token = std::string_view;
using token_list = std::vector<token>;
using position = token_list::const_iterator;

bool is_any_of(token word, std::initializer_list<token> choices) { return std::ranges::count(choices, word) != 0; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_word(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || letter == '$' || code >= 0x80;
}

std::size_t length_through(std::string_view code, std::string_view closing, std::size_t from) {
  const std::size_t found = code.find(closing, from);
  return found == std::string_view::npos ? code.size() : found + closing.size();
}

std::size_t length_of_quotation(std::string_view code) {
  std::size_t end = 1;
  while (end < code.size() && code[end] != code[0] && code[end] != '\n') end += code[end] == '\\' ? 2 : 1;
  return std::min(end + 1, code.size());
}

// A name, a number with its digit separators, or a raw string.
std::size_t length_of_word(std::string_view code) {
  std::size_t end = 1;
  while (end < code.size() && (is_in_word(code[end]) || (is_digit(code[0]) && code[end] == '\''))) ++end;
  if (!code.substr(end).starts_with('"') || !is_any_of(code.substr(0, end), {"R", "LR", "uR", "UR", "u8R"})) return end;
  const std::string delimiter(code.substr(end + 1, code.find('(', end) - end - 1));
  return length_through(code, ")" + delimiter + '"', end);
}

// Each > is a token of its own, since it may close a template's arguments.
std::size_t length_of_token(std::string_view code) {
  if (code[0] == '"' || code[0] == '\'') return length_of_quotation(code);
  if (is_in_word(code[0])) return length_of_word(code);
  for (const token symbol : {"<<<", "<<", "<=", ">=", "->", "::"}) {
    if (code.starts_with(symbol)) return symbol.size();
  }
  return 1;
}

// Of white space, a comment, or a line that the preprocessor wrote.
std::size_t length_of_gap(std::string_view code) {
  if (code.starts_with("//") || code.starts_with('#')) return length_through(code, "\n", 1);
  if (code.starts_with("/*")) return length_through(code, "*/", 2);
  return std::isspace(static_cast<unsigned char>(code[0])) != 0 ? 1 : 0;
}

// With a semicolon at either end, where every scan stops.
token_list tokens_of(std::string_view code) {
  token_list tokens{";"};
  while (!code.empty()) {
    const std::size_t gap = length_of_gap(code);
    if (gap == 0) tokens.push_back(code.substr(0, length_of_token(code)));
    code.remove_prefix(gap != 0 ? gap : tokens.back().size());
  }
  tokens.emplace_back(";");
  return tokens;
}

int nesting_of(token word) { return is_any_of(word, {"(", "[", "{"}) ? 1 : is_any_of(word, {")", "]", "}"}) ? -1 : 0; }

bool is_name(token word) { return is_in_word(word[0]) && !is_any_of(word, {"return", "else", "do", "operator"}); }

// The bracket that this one closes. Within other brackets, < and > are taken to compare.
std::optional<position> opening_of(position closing) {
  int brackets = 0;
  int angles = 0;
  for (auto at = closing; *at != ";"; --at) {
    brackets -= nesting_of(*at);
    if (brackets == 0) angles += *at == ">" ? 1 : *at == "<" ? -1 : 0;
    if (brackets == 0 && angles == 0) return at;
  }
  return std::nullopt;
}

// Where the kernel's expression starts, such as ns::add<T>, table[i] or (*pointer).
std::optional<position> start_of_kernel(position last) {
  if (is_any_of(*last, {">", "]", ")"})) {
    const std::optional<position> opening = opening_of(last);
    return !opening || *last == ")" ? opening : start_of_kernel(*opening - 1);
  }
  if (!is_name(*last)) return std::nullopt;
  const auto joint = last - (last[-1] == "template" ? 2 : 1);
  if (!is_any_of(*joint, {"::", ".", "->"})) return last;
  const bool is_global = *joint == "::" && !is_name(joint[-1]) && joint[-1] != ">";
  return is_global ? joint : start_of_kernel(joint - 1);
}

// The last >>>( of the expression, since a cast among the settings may end in the same way.
std::optional<position> end_of_settings(position opening, position end) {
  std::optional<position> found;
  int brackets = 0;
  for (auto at = opening + 1; at + 1 != end && brackets >= 0; brackets += nesting_of(*at++)) {
    if (brackets != 0) continue;
    if (is_any_of(*at, {";", "<<<"})) break;
    if (*at == "(" && at[-1] == ">" && at[-2] == ">" && at[-3] == ">" && at[-3].data() + 2 == at[-1].data())
      found = at - 3;
  }
  return found;
}

}  // namespace

std::string with_launches_as_calls(std::string_view code) {
  if (code.find("<<<") == std::string_view::npos) return std::string(code);
  const token_list tokens = tokens_of(code);
  std::string result;
  std::size_t copied = 0;
  const auto offset_of = [&](position word) { return static_cast<std::size_t>(word->data() - code.data()); };
  const auto replace = [&](position first, std::size_t length, const char* text) {
    result.append(code.substr(copied, offset_of(first) - copied)).append(text);
    copied = offset_of(first) + length;
  };
  for (auto at = tokens.begin(); at != tokens.end(); ++at) {
    if (*at != "<<<") continue;
    const std::optional<position> kernel = start_of_kernel(at - 1);
    const std::optional<position> closing = end_of_settings(at, tokens.end());
    if (!kernel || !closing || offset_of(*kernel) < copied) continue;
    // A call in a lambda, so that overloads and deduced template arguments work.
    replace(*kernel, 0, " ::ulpgate::launch_of([&](auto... ulpgate_arguments) { ");
    replace(at, 3, "(ulpgate_arguments...); }, ");
    replace(*closing, 3, ")");
  }
  return result.append(code.substr(copied));
}

}  // namespace ulpgate
