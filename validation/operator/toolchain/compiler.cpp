#include "validation/operator/toolchain/compiler.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <boost/algorithm/string.hpp>
#include <fstream>
#include <regex>
#include <sstream>

#include "validation/files/disk.h"
#include "validation/operator/process/program.h"
#include "validation/operator/process/watch.h"
#include "validation/operator/toolchain/build_inputs.h"
#include "validation/operator/toolchain/compilation.h"
#include "validation/operator/toolchain/device_flags.h"
#include "validation/operator/toolchain/missing_api.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

constexpr auto kept_unused = std::chrono::days(30);

fs::path default_cache() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "ulpgate"}, {"HOME", ".cache/ulpgate"}}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') return fs::path(value) / below;
  }
  throw usage_error("neither XDG_CACHE_HOME nor HOME is set; give --cache DIR");
}

// The first screen of a compiler's errors, without the chains of includes.
std::string head_of(std::string output) {
  output = std::regex_replace(output, std::regex(R"((In file included| +) from .*\n)"), "");
  std::size_t end = 0;
  for (int line = 0; line < 30 && end != std::string::npos; ++line) end = output.find('\n', end + 1);
  return boost::trim_right_copy(output.substr(0, end));
}

// The compiler's own include directories. Absent ones count too, since a header may appear there later.
command_words system_path_of(const command_words& program) {
  constexpr std::string_view absent = "ignoring nonexistent directory \"";
  std::istringstream lines(run_program(program + command_words{"-E", "-v", "-x", "c++", "/dev/null"}).text);
  command_words directories;
  bool in_list = false;
  for (std::string line; std::getline(lines, line) && line != "End of search list.";) {
    if (line.starts_with(absent)) directories.push_back(line.substr(absent.size(), line.size() - absent.size() - 1));
    if (in_list && line.starts_with(' ')) directories.push_back(line.substr(1));
    in_list = in_list || line.ends_with("search starts here:");
  }
  return directories;
}

// The device compiler looks `Add<float>(x, ...)` up in its arguments' namespaces. GCC does so only from C++20 on.
bool may_need_lookup_by_arguments(const std::string& errors) {
  static const std::regex undeclared(R"('(\w+)' was not declared in this scope)");
  return std::any_of(std::sregex_iterator(errors.begin(), errors.end(), undeclared), {}, [&](const std::smatch& found) {
    return std::regex_search(errors, std::regex("\\b" + found[1].str() + "\\s*<"));
  });
}

}  // namespace

compiler::compiler(const operator_options& options) {
  const char* chosen = std::getenv("CXX");
  boost::split(program_, boost::trim_copy(std::string(chosen != nullptr && *chosen != '\0' ? chosen : "c++")),
               boost::is_space(), boost::token_compress_on);
  const program_output version = run_program(program_ + command_words{"--version"});
  if (!version.succeeded)
    throw usage_error("the compiler '{}' does not run; install g++ or Clang, or name one in CXX", program_[0]);

  const fs::path root = fs::absolute(options.directory);
  const fs::path headers = shipped_path(ULPGATE_HEADERS_FROM_BIN);
  cache_ = fs::absolute(options.cache.empty() ? default_cache() : options.cache).lexically_normal() /
           ("builds-" + hash_of(version.text).substr(0, 8));
  prepare_directory(cache_);
  system_path_ = system_path_of(program_);
  owners_ = {.operator_directory = root, .cache = cache_, .libraries = {headers, ULPGATE_EIGEN_DIR}};
  owners_.libraries.insert(owners_.libraries.end(), system_path_.begin(), system_path_.end());
  create_empty(cache_ / "include", vendor_headers());
  std::error_code ignored;  // Another run may be doing the same.
  for (const fs::directory_entry& entry : fs::directory_iterator(cache_)) {
    if (entry.is_regular_file(ignored) &&
        entry.last_write_time(ignored) < fs::file_time_type::clock::now() - kept_unused)
      fs::remove(entry, ignored);
  }

  program_ = program_ + command_words{"-std=c++17", "-fPIC", "-fvisibility=hidden", "-fdiagnostics-color=never"} +
             device_language();
  for (const fs::path& path : {headers, headers / "impl/include", headers / "validation/include", cache_ / "include"})
    program_.push_back("-I" + path.string());
  program_ = program_ + command_words{"-idirafter", cache_ / "fallback"};

  for (const fs::path& path : {root / "op_host", root / "op_kernel", root, root / ".."})
    for_users_code_.push_back("-I" + path.string());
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

command_words compiler::search_path(const command_words& command) const {
  command_words directories = system_path_;
  for (std::size_t at = 1; at < command.size(); ++at) {
    const std::string& option = command[at - 1];
    if (option == "-iquote" || option == "-isystem" || option == "-idirafter") directories.push_back(command[at]);
    if (command[at].starts_with("-I")) directories.push_back(command[at].substr(2));
  }
  return directories;
}

// Two lookups: the command's hash finds the files that its last build read, and their hash finds the product.
fs::path compiler::cached(const command_words& arguments, const fs::path& source, const char* extension) const {
  command_words command = program_ + arguments;
  const std::string identity =
      fmt::format("{}\n{}\n{}", fmt::join(command, "\n"), source.string(), fmt::join(system_path_, "\n"));
  const fs::path list = cache_ / (hash_of(identity) + ".inputs");
  const auto product_of = [&](const build_inputs& inputs) {
    return cache_ / (hash_of(identity + inputs.fingerprint()) + extension);
  };
  const auto now = fs::file_time_type::clock::now();
  if (fs::path product = fs::exists(list) ? product_of(build_inputs(read_text(list))) : fs::path();
      fs::exists(product)) {
    if (fs::last_write_time(product) < now - std::chrono::days(1)) fs::last_write_time(product, now);
    return product;
  }

  const auto start = std::chrono::system_clock::now();
  fs::path fresh = cache_ / fmt::format("{}-{}-{}{}", getpid(), gettid(), start.time_since_epoch().count(), extension);
  const fs::path notes = fresh.string() + ".d";
  const command_words noting{"-MD", "-MT", "product", "-MF", notes};
  program_output built = compile(command + noting, source, fresh);
  if (!built.succeeded && may_need_lookup_by_arguments(built.text)) {
    command.emplace_back("-std=c++20");
    built = compile(command + noting, source, fresh);
  }
  if (!built.succeeded) {
    fs::remove(notes);
    if (write_stand_in(missing_header(built.text))) return cached(arguments, source, extension);
    explain_failure(command, source, built.text);
  }
  const build_inputs inputs(read_text(notes), search_path(command));
  fs::path product = product_of(inputs);
  // A file that was saved during the build may not be the one that was compiled.
  if (!inputs.are_all_known() || inputs.changed_since(start)) return fresh;
  std::ofstream(notes) << inputs.saved();
  fs::rename(fresh, product);
  fs::rename(notes, list);
  return product;
}

fs::path compiler::product_for(const command_words& arguments, const fs::path& source, const char* extension) const {
  const command_words request = arguments + command_words{source};
  std::unique_lock lock(mutex_);
  if (products_.contains(request)) return products_.at(request);
  lock.unlock();
  const fs::path product = cached(arguments, source, extension);
  lock.lock();
  return products_.try_emplace(request, product).first->second;
}

fs::path compiler::build(const command_words& arguments, const fs::path& source, const char* extension) const {
  return product_for(arguments + for_users_code_, source, extension);
}

// A module's calls go to its own functions, also where the C library or this program has one of the same name.
fs::path compiler::build_module(const command_words& arguments, const fs::path& source) const {
  return build(arguments + command_words{"-shared", "-Wl,-Bsymbolic"}, source, ".so");
}

command_words compiler::prelude(const command_words& flags, const char* header) const {
  const std::string text = fmt::format("#include <{}>\n", header);
  fs::path named =
      product_for(flags + command_words{"-x", "c++-header"}, source_with(text), ".h.gch").replace_extension();
  if (!fs::exists(named)) replace_files({{named, text}});
  return flags + command_words{"-include", named};
}

bool compiler::write_stand_in(const std::string& header) const {
  const std::optional<std::string> text = stand_in_for(header);
  if (text) replace_files({{cache_ / "fallback" / header, *text}});
  return text.has_value();
}

// A missing header ends the compilation. With an empty one in its place, the missing names come out as well.
void compiler::explain_failure(command_words command, const fs::path& source, std::string output) const {
  std::vector<std::string> headers;
  const fs::path stubs = cache_ / fmt::format("{}-{}.stubs", getpid(), gettid());
  command = command + command_words{"-I" + stubs.string(), "-fsyntax-only"};
  std::erase(command, "-E");
  const std::string first_output = output;
  for (std::string header = missing_header(output); !header.empty() && std::ranges::count(headers, header) == 0;
       header = missing_header(output)) {
    if (!write_stand_in(header)) {
      headers.push_back(header);
      create_empty(stubs, {header});
    }
    output = compile(command, source, stubs / "unused").text;
  }
  fs::remove_all(stubs);
  const std::string missing = missing_api(headers, output, owners_);
  if (!missing.empty()) throw unsupported_error(missing);
  throw usage_error("it does not compile:\n{}", head_of(first_output));
}

void* compiler::load(const fs::path& module, const char* constructors) {
  void* handle = nullptr;
  run_watched(constructors, "", [&] { handle = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL); });
  if (handle == nullptr) throw usage_error("it does not link: {}", std::string(dlerror()));
  return handle;
}

}  // namespace ulpgate
