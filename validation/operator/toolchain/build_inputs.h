// All that the file system contributed to one compilation, so that a cached product is used only while it holds.
#pragma once

#include <chrono>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ulpgate {

std::string hash_of(std::string_view text);

class build_inputs {
 public:
  // From the rule for make that the compiler wrote, and the directories in which it looks for headers.
  build_inputs(const std::string& rule, const std::vector<std::string>& search_path);

  explicit build_inputs(const std::string& saved);
  std::string saved() const;

  // False if a source asks whether a header exists, and only a macro says which.
  bool are_all_known() const { return are_all_known_; }

  // Of the files as they are now.
  std::string fingerprint() const;
  bool changed_since(std::chrono::system_clock::time_point start) const;

 private:
  void seek(const std::string& directory, const std::string& name);

  std::set<std::string> read_;
  std::set<std::string> sought_;  // Where a header may have been looked for. A new file there could hide another.
  bool are_all_known_ = true;
};

}  // namespace ulpgate
