#include "reference/formula/spelling.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <span>

namespace ulpgate::reference {
namespace {

struct spelling {
  std::string_view typed;
  std::string_view ascii;
};

// A root sign needs its bracket, since nothing else says where it ends.
constexpr spelling signs[] = {{"−", "-"},      {"–", "-"},       {"—", "-"},        {"‐", "-"},      {"‑", "-"},
                              {"﹣", "-"},     {"×", "*"},       {"·", "*"},        {"⋅", "*"},      {"∙", "*"},
                              {"∗", "*"},      {"÷", "/"},       {"∕", "/"},        {"⁄", "/"},      {"≤", "<="},
                              {"⩽", "<="},     {"≥", ">="},      {"⩾", ">="},       {"≠", "!="},     {"π", " pi "},
                              {"∞", " inf "},  {"√(", " sqrt("}, {"√（", " sqrt("}, {"‘", "'"},      {"’", "'"},
                              {"“", "'"},      {"”", "'"},       {"、", ","},       {"【", "["},     {"】", "]"},
                              {"\u00a0", " "}, {"\u2009", " "},  {"\u202f", " "},   {"\u3000", " "}, {"\u200b", ""},
                              {"\ufeff", ""},  {"\\\n", " "}};

constexpr spelling superscripts[] = {{"⁰", "0"}, {"¹", "1"}, {"²", "2"}, {"³", "3"}, {"⁴", "4"}, {"⁵", "5"},
                                     {"⁶", "6"}, {"⁷", "7"}, {"⁸", "8"}, {"⁹", "9"}, {"⁻", "-"}};

// Moves the first of these that `rest` begins with to `ascii`.
bool replace_first(std::span<const spelling> spellings, std::string_view& rest, std::string& ascii) {
  const auto found = std::ranges::find_if(spellings, [&](const spelling& row) { return rest.starts_with(row.typed); });
  if (found == spellings.end()) return false;
  rest.remove_prefix(found->typed.size());
  ascii += found->ascii;
  return true;
}

// U+FF01 to U+FF5E are ASCII's printing characters in order. Each takes three bytes of UTF-8.
bool replace_full_width(std::string_view& rest, std::string& ascii) {
  const std::string_view first = rest.substr(0, 3);
  if (first.size() != 3 || first < "！" || first > "～") return false;
  ascii += static_cast<char>(' ' + ((first[1] & 1) << 6 | (first[2] & 0x3f)));
  rest.remove_prefix(3);
  return true;
}

}  // namespace

std::string in_ascii(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    std::string exponent;
    while (replace_first(superscripts, text, exponent)) continue;
    if (!exponent.empty()) {
      ascii += "**(" + exponent + ")";
    } else if (!replace_first(signs, text, ascii) && !replace_full_width(text, ascii)) {
      ascii += text.front();
      text.remove_prefix(1);
    }
  }
  return ascii;
}

std::string lower_case(std::string_view name) {
  return boost::to_lower_copy(std::string(name), std::locale::classic());
}

}  // namespace ulpgate::reference
