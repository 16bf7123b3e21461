// Finds a kernel's __global__ function in its source, and writes the code that calls it.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace ulpgate {

// What __global__ is defined as for the scan, so that it survives the preprocessor.
constexpr std::string_view entry_marker = "ulpgate_entry_marker";

// Its parts, as the source spells them.
struct entry_point {
  std::string template_parameters;
  std::string name;
  std::string parameters;

  std::size_t parameter_count() const { return std::ranges::count(parameters, ',') + 1; }
};

// The one with the wanted name, or else the first.
std::optional<entry_point> entry_in(const std::string& preprocessed, const std::string& wanted);

// The device's build renames an entry point, so an extern "C" one may be called tanh or div beside <cmath>.
void rename_if_taken(entry_point& entry, std::string& text);

// Defines ulpgate_enter, which passes it an array of addresses.
std::string call_of_entry(const entry_point& entry);

}  // namespace ulpgate
