#include "validation/common/text.h"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <sstream>

namespace ulpgate {

std::string grouped(std::uint64_t number) {
  return number < 1000 ? fmt::to_string(number) : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string ulps(double error) {
  if (error >= 1e7) return fmt::format("{:.1e}", error);
  if (error >= 1000) return grouped(static_cast<std::uint64_t>(std::round(error)));
  std::string text = fmt::format("{:.3g}", error);
  for (int digits = 4; digits <= 17 && (text == "0.5" || text == "1") && error > std::stod(text); ++digits)
    text = fmt::format("{:.{}g}", error, digits);
  return text;
}

double rounded_up(double value, int digits) {
  const auto nearest = [digits](double exact) {
    return std::strtod(fmt::format("{:.{}e}", exact, digits - 1).c_str(), nullptr);
  };
  if (!(nearest(value) < value)) return nearest(value);
  const std::string text = fmt::format("{:e}", value);
  const double last_digit = std::pow(10.0, std::stoi(text.substr(text.find('e') + 1)) - digits + 1);
  return nearest(nearest(value) + last_digit);
}

std::string shell_word(std::string_view text) {
  if (!text.empty() &&
      text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-.,/:") ==
          std::string_view::npos) {
    return std::string(text);
  }
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string in_quotes(std::string_view text) { return (std::ostringstream() << std::quoted(text)).str(); }

}  // namespace ulpgate
