#include "validation/operator/compiler.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <boost/algorithm/string.hpp>
#include <cstdio>
#include <fstream>
#include <regex>
#include <set>

#include "validation/files/disk.h"
#include "validation/operator/missing_api.h"
#include "validation/report/text.h"
#include "validation/sweep/digest.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

constexpr auto kept_unused = std::chrono::days(30);

std::string hash_of(std::string_view text) {
  return fmt::format("{:016x}{:016x}", hash_bytes(text.data(), text.size(), 0),
                     hash_bytes(text.data(), text.size(), 1));
}

fs::path default_cache() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "ulpgate"}, {"HOME", ".cache/ulpgate"}}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') return fs::path(value) / below;
  }
  throw usage_error("neither XDG_CACHE_HOME nor HOME is set; give --cache DIR");
}

// The files of a rule for make, which escapes spaces and joins lines with backslashes.
std::vector<std::string> prerequisites(std::string rule) {
  for (const auto& [escaped, plain] : {std::pair{"\\\n", " "}, {"\\ ", "\x01"}, {"\\#", "#"}, {"$$", "$"}})
    boost::replace_all(rule, escaped, plain);
  std::vector<std::string> files;
  boost::split(files, boost::trim_copy(rule), boost::is_any_of(" \n"), boost::token_compress_on);
  for (std::string& file : files) boost::replace_all(file, "\x01", " ");
  return {files.begin() + 1, files.end()};
}

void create_empty(const fs::path& directory, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const fs::path file = (directory / name).lexically_normal();
    if (fs::exists(file) || !file.string().starts_with(directory.string())) continue;
    prepare_directory(file.parent_path());
    const std::ofstream empty(file);
  }
}

// What the first line of a failure was, up to a screen of it.
std::string head_of(std::string output) {
  output = std::regex_replace(output, std::regex(R"((In file included| +) from .*\n)"), "");
  std::size_t end = 0;
  for (int line = 0; line < 30 && end != std::string::npos; ++line) end = output.find('\n', end + 1);
  return boost::trim_right_copy(output.substr(0, end));
}

}  // namespace

program_output run_program(const std::vector<std::string>& words) {
  std::string line = "LC_ALL=C";
  for (const std::string& word : words) line += " " + shell_word(word);
  std::FILE* pipe = popen((line + " 2>&1 </dev/null").c_str(), "re");
  if (pipe == nullptr) throw usage_error("cannot start {}", words[0]);
  std::string text;
  char piece[4096];
  while (const std::size_t count = std::fread(piece, 1, sizeof piece, pipe)) text.append(piece, count);
  return {pclose(pipe) == 0, text};
}

compiler::compiler(const operator_options& options) {
  const char* chosen = std::getenv("CXX");
  boost::split(program_, boost::trim_copy(std::string(chosen != nullptr && *chosen != '\0' ? chosen : "c++")),
               boost::is_space(), boost::token_compress_on);
  const program_output version = run_program(program_ + words{"--version"});
  if (!version.succeeded)
    throw usage_error("the compiler '{}' does not run; install g++ or Clang, or name one in CXX", program_[0]);

  const fs::path root = fs::absolute(options.directory);
  const fs::path headers = shipped_path(ULPGATE_HEADERS_FROM_BIN);
  cache_ = fs::absolute(options.cache.empty() ? default_cache() : options.cache).lexically_normal() /
           ("builds-" + hash_of(version.text).substr(0, 8));
  prepare_directory(cache_);
  create_empty(cache_ / "include", vendor_headers());
  std::error_code ignored;  // Another run may be doing the same.
  for (const fs::directory_entry& entry : fs::directory_iterator(cache_)) {
    if (entry.is_regular_file(ignored) &&
        entry.last_write_time(ignored) < fs::file_time_type::clock::now() - kept_unused)
      fs::remove(entry, ignored);
  }

  // Scalar code must not fuse, views one buffer as many types, and has the device's signed char and wrapping integers.
  program_ = program_ + words{"-std=c++17",
                              "-fPIC",
                              "-fvisibility=hidden",
                              "-ffp-contract=off",
                              "-fno-strict-aliasing",
                              "-fsigned-char",
                              "-fwrapv",
                              "-fpermissive",
                              "-w",
                              "-Wno-narrowing",
                              "-fdiagnostics-color=never"};
  for (const fs::path& path : {headers, headers / "impl/include", headers / "validation/include", cache_ / "include"})
    program_.push_back("-I" + path.string());
  program_ = program_ + words{"-idirafter", cache_ / "fallback"};

  std::set<std::string> files;
  for (const char* folder : {"op_host", "op_kernel"}) {
    for_users_code_.push_back("-I" + (root / folder).string());
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / folder)) {
      if (entry.path().extension().string().starts_with(".h")) files.insert(entry.path().string());
    }
  }
  listing_ = fmt::to_string(fmt::join(files, "\n"));
  for_users_code_ = for_users_code_ + words{"-I" + root.string(), "-I" + (root / "..").string()};
  for (const std::string& path : options.include_paths) {
    if (!fs::is_directory(path)) throw usage_error("-I {}: there is no such directory", path);
    for_users_code_.push_back("-I" + fs::absolute(path).string());
  }
  for (const std::string& macro : options.macros) for_users_code_.push_back("-D" + macro);
}

fs::path compiler::source_with(const std::string& text) const {
  fs::path file = cache_ / (hash_of(text) + ".cpp");
  if (!fs::exists(file)) replace_files({{file, text}});
  return file;
}

// The command names the list of files that it read last time, and their contents then name the product.
fs::path compiler::cached(const words& arguments, const fs::path& source, const char* extension,
                          const std::string& salt) const {
  const words command = program_ + arguments;
  const std::string identity = fmt::format("{}\n{}\n{}", fmt::join(command, "\n"), source.string(), salt);
  const fs::path rule = cache_ / (hash_of(identity) + ".d");
  const auto product_of = [&](const fs::path& list) {
    std::string contents = identity;
    for (const std::string& file : prerequisites(read_text(list)))
      contents += fs::exists(file) ? hash_of(read_text(file)) : "-";
    return cache_ / (hash_of(contents) + extension);
  };
  const auto now = fs::file_time_type::clock::now();
  if (fs::path product = fs::exists(rule) ? product_of(rule) : fs::path(); fs::exists(product)) {
    if (fs::last_write_time(product) < now - std::chrono::days(1)) fs::last_write_time(product, now);
    return product;
  }

  fs::path fresh = cache_ / fmt::format("{}-{}-{}{}", getpid(), gettid(), now.time_since_epoch().count(), extension);
  const fs::path fresh_rule = fresh.string() + ".d";
  const program_output built =
      run_program(command + words{source, "-MMD", "-MT", "product", "-MF", fresh_rule, "-o", fresh});
  if (!built.succeeded) {
    fs::remove(fresh_rule);
    if (supply(missing_header(built.text))) return cached(arguments, source, extension, salt);
    explain_failure(command, source, built.text);
  }
  fs::path product = product_of(fresh_rule);
  // A file that was saved during the build may not be the one that was compiled.
  for (const std::string& file : prerequisites(read_text(fresh_rule))) {
    if (fs::last_write_time(file) > now && fs::last_write_time(file) <= fs::file_time_type::clock::now()) return fresh;
  }
  fs::rename(fresh, product);
  fs::rename(fresh_rule, rule);
  return product;
}

fs::path compiler::build(const words& arguments, const fs::path& source, const char* extension) const {
  return cached(arguments + for_users_code_, source, extension, listing_);
}

compiler::words compiler::prelude(const words& flags, const char* header) const {
  const std::string text = fmt::format("#include <{}>\n", header);
  fs::path named = cached(flags + words{"-x", "c++-header"}, source_with(text), ".h.gch", "").replace_extension();
  if (!fs::exists(named)) replace_files({{named, text}});
  return flags + words{"-include", named};
}

bool compiler::supply(const std::string& header) const {
  const std::optional<std::string> text = stand_in_for(header);
  if (text) replace_files({{cache_ / "fallback" / header, *text}});
  return text.has_value();
}

// A missing header ends the compilation. With an empty one in its place, the missing names come out as well.
void compiler::explain_failure(words command, const fs::path& source, std::string output) const {
  std::vector<std::string> headers;
  const fs::path stubs = cache_ / fmt::format("{}-{}.stubs", getpid(), gettid());
  command = command + words{"-I" + stubs.string(), "-fsyntax-only", source};
  std::erase(command, "-E");
  const std::string first_output = output;
  for (std::string header = missing_header(output); !header.empty() && std::ranges::count(headers, header) == 0;
       header = missing_header(output)) {
    if (!supply(header)) {
      headers.push_back(header);
      create_empty(stubs, {header});
    }
    output = run_program(command).text;
  }
  fs::remove_all(stubs);
  const std::string missing = missing_api(headers, output);
  if (!missing.empty()) throw unsupported_error(missing);
  throw usage_error("it does not compile:\n{}", head_of(first_output));
}

void* compiler::load(const fs::path& module) {
  void* handle = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw usage_error("it does not link: {}", std::string(dlerror()));
  return handle;
}

}  // namespace ulpgate
