// Builds users' sources with the host's compiler, and keeps the products under a hash of all that went into them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "validation/operator/options.h"

namespace ulpgate {

struct program_output {
  bool succeeded;
  std::string text;  // Both streams.
};
program_output run_program(const std::vector<std::string>& words);

// Any thread and any process may use the same cache at once.
class compiler {
 public:
  using words = std::vector<std::string>;

  explicit compiler(const operator_options& options);

  // A file with this text, which stays where it is.
  std::filesystem::path source_with(const std::string& text) const;

  // Throws an unsupported_error that lists what is missing, or else a usage_error with the compiler's words.
  std::filesystem::path build(const words& arguments, const std::filesystem::path& source, const char* extension) const;

  // The arguments that start a source with one of our headers, already compiled under `flags`.
  words prelude(const words& flags, const char* header) const;

  static void* load(const std::filesystem::path& module);

 private:
  std::filesystem::path cached(const words& arguments, const std::filesystem::path& source, const char* extension,
                               const std::string& salt) const;
  bool supply(const std::string& header) const;  // Whether it has a stand-in.
  [[noreturn]] void explain_failure(words command, const std::filesystem::path& source, std::string output) const;

  words program_;         // With the flags that every source gets.
  words for_users_code_;  // The operator's own directories, and the user's with their macros.
  std::string listing_;   // Of the operator's files, since a new one can hide a header.
  std::filesystem::path cache_;
};

inline compiler::words operator+(compiler::words first, const compiler::words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace ulpgate
