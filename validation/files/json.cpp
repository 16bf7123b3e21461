#include "validation/files/json.h"

#include <charconv>

#include "validation/files/disk.h"

namespace ulpgate {
namespace {

const json& checked(const json& object, const char* name, bool (*valid)(const json&), std::string_view expected) {
  const json& value = field(object, name);
  if (!valid(value)) throw usage_error("'{}' must be {}", name, expected);
  return value;
}

}  // namespace

json parse_json(std::string_view text) {
  // A pass of its own, since a callback makes the parser quadratic in the length of a list.
  constexpr int deepest = 32;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    at += quoted && letter == '\\' ? 1 : 0;
    quoted = quoted != (letter == '"');
    depth += quoted ? 0 : letter == '[' || letter == '{' ? 1 : letter == ']' || letter == '}' ? -1 : 0;
    if (depth > deepest) throw usage_error("it is nested more than {} deep", deepest);
  }
  try {
    return json::parse(text);
  } catch (const json::exception& error) {
    const std::string_view cause = error.what();
    throw usage_error("it is not valid JSON: {:.200}", cause.substr(cause.find(' ') + 1));
  }
}

const json& field(const json& object, const char* name) {
  if (!object.contains(name)) throw usage_error("'{}' is missing", name);
  return object[name];
}

const json& list_field(const json& object, const char* name) {
  return checked(
      object, name, [](const json& value) { return value.is_array(); }, "a list");
}

std::uint64_t count_field(const json& object, const char* name) {
  return checked(
      object, name, [](const json& value) { return value.is_number_unsigned(); },
      "a whole number that is not negative");
}

double error_field(const json& object, const char* name) {
  return checked(
      object, name, [](const json& value) { return value.is_number() && value >= 0; }, "a number that is not negative");
}

std::string text_field(const json& object, const char* name) {
  return checked(
      object, name, [](const json& value) { return value.is_string(); }, "text");
}

std::uint64_t hex_value(const json& text) {
  const std::string whole = text.is_string() ? text.get<std::string>() : "";
  const std::string_view digits = std::string_view(whole).substr(whole.starts_with("0x") ? 2 : 0);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, 16);
  if (error != std::errc{} || end != digits.end())
    throw usage_error("{:.40} is not a hexadecimal number in quotes", text.dump());
  return value;
}

void check_format(const json& document) {
  const std::uint64_t format = count_field(document, "format");
  if (format != results_format)
    throw usage_error("its format is {}, and this version of ulpgate reads format {}", format, results_format);
}

std::string dump_by_lines(const json& document) {
  const auto dump = [](const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); };
  std::string text;
  for (const auto& [name, value] : document.items()) {
    text += fmt::format("{}\n{}: ", text.empty() ? "{" : ",", dump(name));
    if (!value.is_array() || value.empty() || !value.front().is_object()) {
      text += dump(value);
      continue;
    }
    for (const json& entry : value) text += (&entry == &value.front() ? "[\n" : ",\n") + dump(entry);
    text += "\n]";
  }
  return text + "\n}\n";
}

void read_json_file(const std::filesystem::path& file, std::string_view kind,
                    const std::function<void(const json&)>& read) {
  const std::string text = read_text(file);
  try {
    read(parse_json(text));
  } catch (const std::exception& error) {
    throw usage_error("{} is not a usable {} file: {}", file.string(), kind, std::string_view(error.what()));
  }
}

}  // namespace ulpgate
