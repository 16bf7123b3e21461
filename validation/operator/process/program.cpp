#include "validation/operator/process/program.h"

#include <cstdio>
#include <system_error>

#include "validation/common/text.h"

namespace ulpgate {

program_output run_program(const command_words& words) {
  std::string line = "LC_ALL=C";
  for (const std::string& word : words) line += " " + shell_word(word);
  std::FILE* pipe = popen((line + " 2>&1 </dev/null").c_str(), "re");
  if (pipe == nullptr) throw std::system_error(errno, std::generic_category(), "cannot start " + words[0]);
  std::string text;
  char piece[4096];
  while (const std::size_t count = std::fread(piece, 1, sizeof piece, pipe)) text.append(piece, count);
  return {pclose(pipe) == 0, text};
}

}  // namespace ulpgate
