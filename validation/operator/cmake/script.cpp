#include "validation/operator/cmake/script.h"

#include <algorithm>
#include <utility>

namespace ulpgate {
namespace fs = std::filesystem;

std::vector<cmake_command> cmake_script::commands_of(const fs::path& directory) {
  directory_ = directory;
  variables_["CMAKE_CURRENT_SOURCE_DIR"] = {{directory.string()}};
  blocks_.clear();
  read_files_.clear();
  read(directory / "CMakeLists.txt");
  return std::exchange(reached_, {});
}

void cmake_script::read(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || !read_files_.insert(fs::canonical(file)).second) return;
  for (cmake_command& command : read_cmake_commands(file)) {
    variables_["CMAKE_CURRENT_LIST_DIR"] = {{file.parent_path().string()}};
    command.words = expanded(command.words);
    if (follow_block(command)) continue;
    if (!is_reached()) continue;
    for (cmake_word& word : command.words) word.is_certain = word.is_certain && static_cast<bool>(is_reached());
    follow(std::move(command));
  }
}

bool cmake_script::follow_block(const cmake_command& command) {
  const std::string& name = command.name;
  if (name == "if") {
    blocks_.push_back({.is_entered = cmake_condition(command.words, variables_), .was_entered = false});
  } else if (name == "function" || name == "macro") {
    blocks_.push_back({.is_entered = false, .was_entered = true});
  } else if (!blocks_.empty() && (name == "elseif" || name == "else")) {
    block& last = blocks_.back();
    last.was_entered = last.was_entered || last.is_entered;
    last.is_entered = !last.was_entered && (name == "else" || cmake_condition(command.words, variables_));
  } else if (!blocks_.empty() && (name == "endif" || name == "endfunction" || name == "endmacro")) {
    blocks_.pop_back();
  } else {
    return false;
  }
  return true;
}

void cmake_script::follow(cmake_command command) {
  const std::string& name = command.name;
  std::vector<cmake_word>& words = command.words;
  if (words.empty()) return;
  const std::string first = words[0].text;
  if (name == "include") {
    read(directory_ / first);
  } else if (name == "option") {
    if (!variables_.contains(first) && (words.back().text == "ON" || words.back().text == "OFF"))
      assign(first, std::span(words).last(1));
  } else if (name == "set" || name == "unset") {
    const auto cache = std::ranges::find(words.begin() + 1, words.end(), "CACHE", &cmake_word::text);
    if (cache == words.end() || !variables_.contains(first)) assign(first, {words.begin() + 1, cache});
  } else if (name == "list" || name == "string") {
    if (words.size() < 3 || given_.contains(words[1].text)) return;
    const std::span<const cmake_word> items = std::span(words).subspan(2);
    if (first == "APPEND") {
      std::ranges::copy(items, std::back_inserter(variables_[words[1].text]));
    } else if (first == "REMOVE_ITEM") {
      std::vector<cmake_word>& list = variables_[words[1].text];
      const auto is_item = [&](const cmake_word& word) {
        return std::ranges::count(items, word.text, &cmake_word::text) != 0;
      };
      for (cmake_word& word : list) word.is_certain = word.is_certain && !is_item(word);
      if (is_reached()) std::erase_if(list, is_item);
    }
  } else if (name != "message") {
    reached_.push_back(std::move(command));
  }
}

void cmake_script::assign(const std::string& name, std::span<const cmake_word> words) {
  if (given_.contains(name)) return;
  std::vector<cmake_word> value(words.begin(), words.end());
  if (indeterminate(is_reached())) {
    // The earlier value may stay, so only what both have is certain.
    for (cmake_word earlier : expanded({{"${" + name + "}"}})) {
      if (const auto kept = std::ranges::find(value, earlier.text, &cmake_word::text); kept != value.end()) {
        kept->is_certain = earlier.is_certain;
      } else {
        earlier.is_certain = false;
        value.push_back(std::move(earlier));
      }
    }
  }
  variables_[name] = std::move(value);
}

std::vector<cmake_word> cmake_script::expanded(const std::vector<cmake_word>& words) const {
  constexpr std::size_t most_words = 10'000;  // A list can double with each line.
  std::vector<cmake_word> all;
  for (const cmake_word& word : words) {
    const std::size_t start = word.text.find("${");
    const std::size_t end = word.text.find('}', start);
    const auto named =
        end == std::string::npos ? variables_.end() : variables_.find(word.text.substr(start + 2, end - start - 2));
    if (named == variables_.end() || all.size() + named->second.size() > most_words) {
      all.push_back(word);
      continue;
    }
    const std::size_t first = all.size();
    std::ranges::copy(named->second, std::back_inserter(all));
    if (all.size() == first) all.push_back({.file = word.file, .line = word.line});
    all[first].text.insert(0, word.text.substr(0, start));
    all.back().text += word.text.substr(end + 1);
    if (all.back().text.empty()) all.pop_back();
  }
  return all;
}

boost::tribool cmake_script::is_reached() const {
  boost::tribool reached = true;
  for (const block& each : blocks_) reached = reached && each.is_entered;
  return reached;
}

}  // namespace ulpgate
