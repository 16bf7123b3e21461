// The commands of a CMake file, as they are written.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ulpgate {

struct cmake_word {
  std::string text;
  std::filesystem::path file;
  int line = 0;
  bool is_certain = true;  // False if only some builds have it.
};

struct cmake_command {
  std::string name;  // In lower case.
  // Quoted arguments and lists are split too, as a compiler's options are in the end. An inner bracket is a word.
  std::vector<cmake_word> words;
};

// Throws a usage_error that names the line.
std::vector<cmake_command> read_cmake_commands(const std::filesystem::path& file);

}  // namespace ulpgate
