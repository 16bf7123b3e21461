#include "validation/operator/cmake/condition.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <optional>

namespace ulpgate {
namespace {

using word_span = std::span<const cmake_word>;

boost::tribool constant_in(const std::string& text) {
  const auto is_text = [&](const char* constant) { return boost::iequals(text, constant); };
  if (std::ranges::any_of(std::array{"1", "on", "yes", "true", "y"}, is_text)) return true;
  if (std::ranges::any_of(std::array{"0", "off", "no", "false", "n"}, is_text)) return false;
  return boost::indeterminate;
}

// The list that an operand stands for. One in capitals is taken for a variable's name.
std::optional<word_span> value_of(const cmake_word& operand, const cmake_variables& variables) {
  const auto named = variables.find(operand.text);
  const bool is_variable = named != variables.end();
  if (!is_variable && indeterminate(constant_in(operand.text)) &&
      boost::all(operand.text, [](char letter) { return letter < 'a' || letter > 'z'; }))
    return {};
  const word_span value = is_variable ? word_span(named->second) : word_span(&operand, 1);
  return is_known(operand) && std::ranges::all_of(value, is_known) ? std::optional(value) : std::nullopt;
}

boost::tribool truth_of(const cmake_word& operand, const cmake_variables& variables) {
  const std::optional<word_span> value = value_of(operand, variables);
  if (!value) return boost::indeterminate;
  if (!variables.contains(operand.text)) return constant_in(operand.text);
  return !value->empty() && !static_cast<bool>(!constant_in(value->front().text));
}

boost::tribool comparison(word_span words, const cmake_variables& variables) {
  const std::optional<word_span> left = value_of(words[0], variables);
  const std::optional<word_span> right = value_of(words[2], variables);
  if (!left || !right || left->size() != 1) return boost::indeterminate;
  const bool is_listed = std::ranges::count(*right, left->front().text, &cmake_word::text) != 0;
  if (words[1].text == "STREQUAL") return is_listed && right->size() == 1;
  if (words[1].text == "IN_LIST" && variables.contains(words[2].text)) return is_listed;
  return boost::indeterminate;
}

// The last AND or OR outside brackets. CMake gives the two the same precedence.
std::optional<std::size_t> last_connective(word_span words) {
  int depth = 0;
  for (std::size_t at = words.size(); at-- > 0;) {
    const std::string& text = words[at].text;
    depth += text == ")" ? 1 : text == "(" ? -1 : 0;
    if (depth == 0 && (text == "AND" || text == "OR")) return at;
  }
  return {};
}

}  // namespace

bool is_known(const cmake_word& word) { return word.is_certain && word.text.find('{') == std::string::npos; }

boost::tribool cmake_condition(word_span words, const cmake_variables& variables) {
  constexpr std::size_t longest = 200;  // It bounds the recursion.
  if (words.empty() || words.size() > longest) return boost::indeterminate;
  if (const std::optional<std::size_t> at = last_connective(words)) {
    const boost::tribool left = cmake_condition(words.first(*at), variables);
    const boost::tribool right = cmake_condition(words.subspan(*at + 1), variables);
    return words[*at].text == "AND" ? left && right : left || right;
  }
  if (words.front().text == "NOT") return !cmake_condition(words.subspan(1), variables);
  if (words.front().text == "(" && words.back().text == ")")
    return cmake_condition(words.subspan(1, words.size() - 2), variables);
  if (words.size() == 1) return truth_of(words[0], variables);
  return words.size() == 3 ? comparison(words, variables) : boost::indeterminate;
}

}  // namespace ulpgate
