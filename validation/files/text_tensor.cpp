#include "validation/files/text_tensor.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <climits>
#include <cmath>
#include <set>

#include "validation/files/names.h"
#include "validation/score/encoding.h"
#include "validation/score/units.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace {

constexpr std::string_view blanks = " \t";

struct written_number {
  double value = 0;
  std::optional<std::uint64_t> whole;  // Its 64 bits, if it is written as an integer. A double may lack some.
  int digits = 0;                      // The significant ones.
  int last_place = 0;                  // The power of ten of the last.
  bool has_exponent = false;
};

template <class Number>
std::optional<Number> all_as(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string_view without_plus(std::string_view text) { return text.substr(text.starts_with('+') ? 1 : 0); }

std::string_view trimmed(std::string_view text, std::string_view letters) {
  text.remove_prefix(std::min(text.find_first_not_of(letters), text.size()));
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

std::optional<written_number> number_in(std::string_view field) {
  field = without_plus(trimmed(field, " \t\""));
  const std::optional<double> value = all_as<double>(field);
  if (!value) {
    const bool is_true = boost::iequals(field, "true");
    return is_true || boost::iequals(field, "false") ? number_in(is_true ? "1" : "0") : std::nullopt;
  }
  written_number read{*value, field.starts_with('-') ? std::optional<std::uint64_t>(all_as<std::int64_t>(field))
                                                     : all_as<std::uint64_t>(field)};
  if (!std::isfinite(*value)) return read;
  const std::string_view digits = field.substr(0, field.find_first_of("eE"));
  read.has_exponent = digits.size() != field.size();
  if (read.has_exponent) read.last_place = all_as<short>(without_plus(field.substr(digits.size() + 1))).value_or(0);
  read.last_place -= static_cast<int>(digits.size() - std::min(digits.find('.'), digits.size() - 1) - 1);
  for (const char letter : digits) read.digits += letter > '0' || (letter == '0' && read.digits != 0) ? 1 : 0;
  return read;
}

// Windows tools write UTF-16. The numbers are ASCII there too, with a zero beside each byte.
std::string narrowed(std::string_view text) {
  const bool is_wide = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
  std::string narrow(text.substr(is_wide ? 2 : text.starts_with("\xef\xbb\xbf") ? 3 : 0));
  if (is_wide) std::erase(narrow, '\0');
  if (narrow.find('\0') != std::string::npos) throw usage_error("it is not text; if it holds raw values, name it .bin");
  return narrow;
}

std::vector<std::string_view> fields_of(std::string_view line) {
  const std::string_view separators = line.find(';') != std::string_view::npos   ? ";"
                                      : line.find(',') != std::string_view::npos ? ","
                                                                                 : blanks;
  std::vector<std::string_view> fields;
  while (!line.empty()) {
    fields.push_back(line.substr(0, line.find_first_of(separators)));
    line = trimmed(line.substr(std::min(fields.back().size() + 1, line.size())), blanks);
  }
  return fields;
}

struct number_table {
  std::vector<written_number> numbers;
  std::uint64_t columns = 0;
};

// A header is the lines before the first that begins with a number.
number_table table_in(std::string_view text) {
  number_table table;
  for (std::size_t line_number = 1; !text.empty(); ++line_number) {
    const std::string_view line =
        text.substr(0, std::ranges::find_first_of(text, std::string_view("\r\n")) - text.begin());
    text.remove_prefix(std::min(line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1), text.size()));
    const std::vector<std::string_view> fields = fields_of(trimmed(line.substr(0, line.find('#')), blanks));
    if (fields.empty()) continue;
    if (table.numbers.empty() && fields[0].empty())
      throw usage_error("line {} begins with an empty field; if that column is an index, save without it", line_number);
    if (table.numbers.empty() && !number_in(fields[0].substr(0, fields[0].find_first_of(" \t,")))) continue;
    for (const std::string_view field : fields) {
      const std::optional<written_number> number = number_in(field);
      if (!number) throw usage_error("line {}: '{:.40}' is not a number", line_number, field);
      table.numbers.push_back(*number);
    }
    if (table.columns == 0) table.columns = fields.size();
    if (fields.size() != table.columns)
      throw usage_error("line {} has {} values, and the lines before it have {}", line_number, fields.size(),
                        table.columns);
  }
  if (table.numbers.empty()) throw usage_error("no line of it begins with a real decimal number");
  return table;
}

// Whether the nearest value of the type would be written so. The slack covers reading the digits into a double.
bool is_value_of(dtype type, const written_number& number) {
  const double nearest = nearest_in(type, number.value);
  if (nearest == number.value) return true;
  if (is_integer(type)) return false;
  return std::isnan(nearest) ||
         std::abs(nearest - number.value) <= 0.5 * std::pow(10.0, number.last_place) + std::abs(number.value) * 0x1p-50;
}

// A format may drop trailing zeros, so the longest numbers show how finely the file was written. The shortest digits
// that identify a value, as Python prints them, can be up to 2 ULP apart.
void refuse_lost_digits(const std::vector<written_number>& numbers, dtype type) {
  const int most_digits = std::ranges::max(numbers, {}, &written_number::digits).digits;
  const int finest_place = std::ranges::any_of(numbers, &written_number::has_exponent)
                               ? INT_MIN
                               : std::ranges::min(numbers, {}, &written_number::last_place).last_place;
  for (const written_number& each : numbers) {
    if (!std::isfinite(each.value) || nearest_in(type, each.value) == each.value) continue;
    if (std::pow(10.0, std::max(each.last_place + each.digits - most_digits, finest_place)) >
        2 * unit_at(type, each.value)) {
      throw usage_error("{} has too few digits to tell which {} it was; save with fmt='%.9g', or savetxt's default",
                        each.value, name_of(type));
    }
  }
}

tensor tensor_of(const number_table& table, dtype type) {
  const std::vector<written_number>& numbers = table.numbers;
  if (!std::ranges::all_of(numbers, [&](const written_number& each) { return is_value_of(type, each); }))
    type = dtype::f64;
  if (!is_integer(type)) refuse_lost_digits(numbers, type);
  const auto bytes = std::make_shared<std::string>(numbers.size() * size_of(type), '\0');
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    const std::uint64_t nearest = encode(type, numbers[at].value);
    set_bits_at(type, bytes->data(), at, is_integer(type) ? numbers[at].whole.value_or(nearest) : nearest);
  }
  const std::uint64_t rows = numbers.size() / table.columns;
  const shape_type shape =
      rows == 1 || table.columns == 1 ? shape_type{numbers.size()} : shape_type{rows, table.columns};
  return {{*bytes, bytes}, type, size_of(type), false, shape, row_major_strides(shape)};
}

}  // namespace

bool has_text_extension(const std::filesystem::path& file) {
  static const std::set<std::string> extensions{".txt", ".csv", ".tsv", ".dat", ".out"};
  return extensions.contains(folded(file.extension().string()));
}

bool is_unread_text(const tensor& source) { return source.element_size == 0 && has_text_extension(source.file); }

tensor read_text_tensor(const tensor& source, dtype type) {
  try {
    tensor read = tensor_of(table_in(narrowed(source.storage.bytes)), type);
    read.file = source.file;
    return read;
  } catch (const usage_error& error) {
    throw usage_error("{}: {}", source.label(), std::string_view(error.what()));
  }
}

}  // namespace ulpgate
