// Follows the variables, conditions and includes of CMake files, without running anything.
#pragma once

#include <set>

#include "validation/operator/cmake/condition.h"

namespace ulpgate {

class cmake_script {
 public:
  // The files cannot change what is `given`, as if it came from the command line.
  explicit cmake_script(const cmake_variables& given) : given_(given), variables_(given) {}

  // The other commands that a directory's CMakeLists.txt may reach, with the variables' words in place. The bodies of
  // functions and macros are left out. Variables last from one directory to the next.
  std::vector<cmake_command> commands_of(const std::filesystem::path& directory);

  const cmake_variables& variables() const { return variables_; }

 private:
  // An if(), or the body of a function.
  struct block {
    boost::tribool is_entered;
    boost::tribool was_entered;  // In an earlier branch.
  };

  void read(const std::filesystem::path& file);
  bool follow_block(const cmake_command& command);
  void follow(cmake_command command);
  void assign(const std::string& name, std::span<const cmake_word> words);
  std::vector<cmake_word> expanded(const std::vector<cmake_word>& words) const;
  boost::tribool is_reached() const;

  cmake_variables given_;
  cmake_variables variables_;
  std::filesystem::path directory_;
  std::set<std::filesystem::path> read_files_;
  std::vector<block> blocks_;
  std::vector<cmake_command> reached_;
};

}  // namespace ulpgate
