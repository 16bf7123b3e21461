// A finding in words, for the terminal and the pages.
#pragma once

#include "validation/gate/gate.h"

namespace ulpgate {

struct finding_text {
  std::string title;
  std::string description;
  std::vector<std::pair<std::string, std::string>> facts;  // Each with its label.
  // These hold code, so no page may break their lines. Each may be empty.
  std::string advice;
  std::string waiver_table;
  std::string command;
};

finding_text words_for(const judged_finding& each);
std::string plain_text_of(const judged_finding& each);

constexpr const char* waiver_invitation = "If it does no harm, add this to a file and give that with --contract:";

}  // namespace ulpgate
