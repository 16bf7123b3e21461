// Reading whole files, and replacing them so that a crash or a full disk leaves the old ones.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate {

// Refuses a file above 256 MiB.
std::string read_text(const std::filesystem::path& file);

struct output_file {
  std::filesystem::path path;
  std::string contents;
};

// Writes all of them beside their places, and only then renames them, in order. Creates directories as needed.
void replace_files(const std::vector<output_file>& files);

// Fails now, rather than after a long run, if `directory` cannot take files.
void prepare_directory(const std::filesystem::path& directory);

// What is installed with the program, by its path from the program's directory.
std::filesystem::path shipped_path(const std::filesystem::path& relative);

}  // namespace ulpgate
