#pragma once

#include <algorithm>
#include <initializer_list>
#include <pugixml.hpp>
#include <sstream>
#include <string>

namespace ulpgate {

// XML 1.0 has no way to write most control characters.
inline std::string xml_text(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' && letter != '\n'; }, ' ');
  return text;
}

inline pugi::xml_node add_element(pugi::xml_node parent, const char* name,
                                  std::initializer_list<std::pair<const char*, std::string>> attributes,
                                  const std::string& text = "") {
  pugi::xml_node added = parent.append_child(name);
  for (const auto& [key, value] : attributes) added.append_attribute(key) = xml_text(value).c_str();
  if (!text.empty()) added.text() = xml_text(text).c_str();
  return added;
}

inline std::string xml_of(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, " ");
  return text.str();
}

}  // namespace ulpgate
