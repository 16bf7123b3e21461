// A TOML file, and errors that name a line of it.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <vector>

namespace ulpgate {

class toml_file {
 public:
  explicit toml_file(std::filesystem::path file);

  const std::filesystem::path& path() const { return path_; }
  const toml::table& document() const { return document_; }

  [[noreturn]] void fail(const toml::node& where, std::string_view cause) const;
  // A key may have underscores for its hyphens.
  void check_keys(const toml::table& table, const std::vector<std::string>& known) const;

  // Of a string, a number or a boolean.
  std::string text_of(const toml::node& value) const;
  // A path that the file gives is relative to it.
  std::filesystem::path resolved(const std::string& path) const {
    return (path_.parent_path() / path).lexically_normal();
  }

 private:
  std::filesystem::path path_;
  toml::table document_;
};

std::string with_hyphens(std::string_view key);

}  // namespace ulpgate
