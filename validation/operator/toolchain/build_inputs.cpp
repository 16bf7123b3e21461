#include "validation/operator/toolchain/build_inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <filesystem>
#include <sstream>

#include "validation/files/disk.h"
#include "validation/sweep/digest.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

// The files of a rule for make, which escapes spaces and joins lines with backslashes.
std::vector<std::string> prerequisites(std::string rule) {
  for (const auto& [escaped, plain] : {std::pair{"\\\n", " "}, {"\\ ", "\x01"}, {"\\#", "#"}, {"$$", "$"}})
    boost::replace_all(rule, escaped, plain);
  std::vector<std::string> files;
  boost::split(files, boost::trim_copy(rule), boost::is_any_of(" \n"), boost::token_compress_on);
  for (std::string& file : files) boost::replace_all(file, "\x01", " ");
  return {files.begin() + 1, files.end()};
}

// The headers that a source names, also in comments and in branches that are not compiled. One too many costs a lookup.
struct header_requests {
  std::vector<std::string> names;
  bool includes_by_macro = false;
  bool tests_by_macro = false;
};

header_requests requests_in(std::string_view text) {
  constexpr std::string_view word = "include";
  constexpr const char* blanks = " \t\\\r\n";
  header_requests found;
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::string_view before = text.substr(0, at);
    std::string_view rest = text.substr(at + word.size());
    const auto skip = [&](std::string_view token) {
      const bool is_next = rest.starts_with(token);
      if (is_next) rest.remove_prefix(token.size());
      rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
      return is_next;
    };
    skip("_next");
    const bool is_test = before.ends_with("__has_") && skip("(");
    if (!is_test && !before.substr(0, before.find_last_not_of(blanks) + 1).ends_with('#')) continue;
    if (rest.starts_with('"') || rest.starts_with('<')) {
      found.names.emplace_back(rest.substr(1, rest.find_first_of("\">\n", 1) - 1));
    } else {
      (is_test ? found.tests_by_macro : found.includes_by_macro) = true;
    }
  }
  return found;
}

// The names by which these files may have been included. They cover the headers that only a macro names.
std::set<std::string> names_within(const std::set<std::string>& files, const std::vector<std::string>& search_path) {
  std::set<std::string> names;
  for (const std::string& directory : search_path) {
    const std::string prefix = fs::path(directory) / "";
    for (const std::string& file : files) {
      if (file.starts_with(prefix)) names.insert(file.substr(prefix.size()));
    }
  }
  return names;
}

enum path_state : char { is_absent = '-', is_directory = '/', is_file = '+' };

path_state state_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) != 0 ? is_absent : S_ISDIR(status.st_mode) ? is_directory : is_file;
}

}  // namespace

std::string hash_of(std::string_view text) {
  return fmt::format("{:016x}{:016x}", hash_bytes(text.data(), text.size(), 0),
                     hash_bytes(text.data(), text.size(), 1));
}

build_inputs::build_inputs(const std::string& rule, const std::vector<std::string>& search_path) {
  std::set<std::string> names;
  std::set<std::string> beside_macros;  // The directories of the files that include by a macro.
  for (const std::string& file : prerequisites(rule)) {
    if (!read_.insert(file).second || state_of(file) != is_file) continue;
    const std::string directory = fs::path(file).parent_path();
    const header_requests requests = requests_in(read_text(file));
    for (const std::string& name : requests.names) seek(directory, name);
    names.insert(requests.names.begin(), requests.names.end());
    if (requests.includes_by_macro) beside_macros.insert(directory);
    are_all_known_ = are_all_known_ && !requests.tests_by_macro;
  }
  if (!beside_macros.empty()) {
    for (const std::string& name : names_within(read_, search_path)) {
      names.insert(name);
      for (const std::string& directory : beside_macros) seek(directory, name);
    }
  }
  for (const std::string& directory : search_path) {
    for (const std::string& name : names) seek(directory, name);
  }
}

// A directory that does not exist stands for all that it might hold, which saves most of the lookups.
void build_inputs::seek(const std::string& directory, const std::string& name) {
  std::string path = name.starts_with('/') || directory.empty() ? name : directory + "/" + name;
  for (std::size_t slash = path.rfind('/');
       slash != 0 && slash != std::string::npos && state_of(path.substr(0, slash)) == is_absent;
       slash = path.rfind('/'))
    path.resize(slash);
  sought_.insert(path);
}

// An empty line parts the two lists.
std::string build_inputs::saved() const {
  return fmt::format("{}\n\n{}\n", fmt::join(read_, "\n"), fmt::join(sought_, "\n"));
}

build_inputs::build_inputs(const std::string& saved) {
  std::istringstream lines(saved);
  for (std::set<std::string>* list : {&read_, &sought_}) {
    for (std::string line; std::getline(lines, line) && !line.empty();) list->insert(list->end(), line);
  }
}

std::string build_inputs::fingerprint() const {
  std::string state = saved();
  for (const std::string& file : read_) state += state_of(file) == is_file ? hash_of(read_text(file)) : "-";
  for (const std::string& file : sought_) state += static_cast<char>(state_of(file));
  return hash_of(state);
}

bool build_inputs::changed_since(std::chrono::system_clock::time_point start) const {
  const auto changed = [&](const std::string& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0) return read_.contains(file);
    // Unlike the time of writing, this one moves with a rename, and no tool sets it back.
    const auto time = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    return !S_ISDIR(status.st_mode) && time > start.time_since_epoch() &&
           time <= std::chrono::system_clock::now().time_since_epoch();
  };
  return std::ranges::any_of(read_, changed) || std::ranges::any_of(sought_, changed);
}

}  // namespace ulpgate
