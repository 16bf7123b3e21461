// Numbers and words, as all messages write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ulpgate {

std::string grouped(std::uint64_t number);                         // 1,234,567
std::string counted(std::uint64_t number, std::string_view noun);  // 1 cell, 2 cells
std::string ulps(double error);                                    // Short, and never rounded across 0, 0.5 or 1.

// To a few significant digits, so that a bound stays one when it is printed.
double rounded_up(double value, int digits = 3);
inline double rounded_down(double value, int digits = 3) { return -rounded_up(-value, digits); }

std::string shell_word(std::string_view text);
std::string in_quotes(std::string_view text);  // For a contract.

}  // namespace ulpgate
