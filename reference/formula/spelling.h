// Formulas come from papers, chat windows and Chinese keyboards. These reduce their spellings to one.
#pragma once

#include <string>
#include <string_view>

namespace ulpgate::reference {

// Mathematical signs and full-width forms become ASCII. Anything else stays.
std::string in_ascii(std::string_view text);

std::string lower_case(std::string_view name);

}  // namespace ulpgate::reference
