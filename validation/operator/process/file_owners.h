// Tells the user's files from ours and the system's, so that a message can name a line that the user wrote.
#pragma once

#include <algorithm>
#include <filesystem>
#include <vector>

namespace ulpgate {

struct file_owners {
  std::filesystem::path operator_directory;
  std::filesystem::path cache;
  std::vector<std::filesystem::path> libraries;  // The directories of our headers and of the system's.

  bool is_generated(const std::filesystem::path& file) const { return !cache.empty() && lies_in(file, cache); }

  bool is_users(const std::filesystem::path& file) const {
    const auto holds_it = [&](const std::filesystem::path& directory) { return lies_in(file, directory); };
    return !is_generated(file) && (holds_it(operator_directory) || std::ranges::none_of(libraries, holds_it));
  }

 private:
  static bool lies_in(const std::filesystem::path& file, const std::filesystem::path& directory) {
    return file.lexically_normal().native().starts_with((directory / "").lexically_normal().native());
  }
};

}  // namespace ulpgate
