// Builds users' sources with the host's compiler, and keeps the products under a hash of all that went into them.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "validation/operator/options/options.h"
#include "validation/operator/process/error_kind.h"
#include "validation/operator/process/file_owners.h"
#include "validation/operator/process/program.h"

namespace ulpgate {

// Any thread and any process may use the same cache at once.
class compiler {
 public:
  explicit compiler(const operator_options& options);

  // A file with this text, which stays where it is.
  std::filesystem::path source_with(const std::string& text) const;

  // Throws an unsupported_error that lists what is missing, or else a usage_error with the compiler's message.
  std::filesystem::path build(const command_words& arguments, const std::filesystem::path& source,
                              const char* extension) const;
  // Likewise, for a module that `load` takes.
  std::filesystem::path build_module(const command_words& arguments, const std::filesystem::path& source) const;

  // The arguments that start a source with one of our headers, already compiled under `flags`.
  command_words prelude(const command_words& flags, const char* header) const;

  // Runs the module's static constructors, as watched code.
  static void* load(const std::filesystem::path& module, const char* constructors = "a static constructor");

  const file_owners& owners() const { return owners_; }

 private:
  std::filesystem::path cached(const command_words& arguments, const std::filesystem::path& source,
                               const char* extension) const;
  std::filesystem::path product_for(const command_words& arguments, const std::filesystem::path& source,
                                    const char* extension) const;
  command_words search_path(const command_words& command) const;
  bool write_stand_in(const std::string& header) const;  // False if the header has none.
  [[noreturn]] void explain_failure(command_words command, const std::filesystem::path& source,
                                    std::string output) const;

  command_words program_;         // With the flags that every source gets.
  command_words for_users_code_;  // The operator's own directories, and the user's with their macros.
  command_words system_path_;     // Where the compiler looks for headers unasked, also by CPATH and the like.
  file_owners owners_;
  std::filesystem::path cache_;
  mutable std::mutex mutex_;
  mutable std::map<command_words, std::filesystem::path>
      products_;  // Of this run, which looks at each build's inputs once.
};

}  // namespace ulpgate
