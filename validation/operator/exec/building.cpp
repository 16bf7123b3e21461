#include "validation/operator/exec/building.h"

#include <fmt/format.h>

#include <algorithm>

#include "impl/arch/chips.h"
#include "validation/files/disk.h"
#include "validation/files/names.h"
#include "validation/operator/toolchain/compilation.h"
#include "validation/operator/toolchain/device_flags.h"
#include "validation/operator/toolchain/missing_api.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

constexpr const char* prelude = "prelude/program.h";

// Weak and hidden, so that a program without a main does not find ours.
constexpr const char* export_of_main = R"(
[[gnu::weak, gnu::visibility("hidden")]] int program_main(int, char**, char**) asm("main");
asm(".hidden main");
[[gnu::visibility("default")]] auto ulpgate_main = program_main;
)";

command_words macros_for(const program_target& target) {
  const architecture& arch = architecture_named(target.arch);
  return macros_of(arch) + command_words{"-DULPGATE_REFUSES_WHEN_CALLED", "-DULPGATE_PRINTS",
                                         fmt::format("-DULPGATE_CORES={}", core_count(target.arch)),
                                         fmt::format("-DULPGATE_AUTO_SYNC={}", target.auto_sync)};
}

fs::path take_value_of(const char* option, command_words& command) {
  const auto found = std::ranges::find(command, option);
  if (command.end() - found < 2)
    throw usage_error("after --, give a compiler's command with -c SOURCE and -o OBJECT; it has no {} FILE", option);
  fs::path value = found[1];
  command.erase(found, found + 2);
  return value;
}

}  // namespace

fs::path build_program(const compiler& tools, const std::vector<std::string>& sources, const program_target& target,
                       bool debug) {
  for (const std::string& source : sources) {
    if (!fs::is_regular_file(source))
      throw usage_error("{}: there is no such file; the program's own arguments go after --", source);
  }
  const command_words flags = tools.prelude(macros_for(target) + command_words{"-O0", debug ? "-g" : "-g1"}, prelude);
  command_words objects;
  for (const std::string& source : sources)
    objects.push_back(tools.build(flags + command_words{"-c", "-x", "c++"}, fs::absolute(source), ".o"));
  return tools.build_module(objects + without_host_math() + command_words{"-pthread"},
                            tools.source_with(export_of_main));
}

program_output compile_for_program(command_words command, const program_target& target) {
  const fs::path source = take_value_of("-c", command);
  const fs::path object = take_value_of("-o", command);
  const fs::path replaced = fs::absolute(object).parent_path() / "ulpgate-include";
  create_empty(replaced.lexically_normal(), vendor_headers());
  // Ours come first, also where the project's include path has the vendor's toolkit.
  const fs::path headers = shipped_path(ULPGATE_HEADERS_FROM_BIN);
  for (const fs::path& path : {replaced, headers / "impl/include", headers})
    command.insert(std::ranges::find_if(command, [](const std::string& word) { return word.starts_with('-'); }),
                   "-I" + path.string());
  return compile(
      command + device_language() + macros_for(target) + command_words{"-include", prelude, "-c", "-x", "c++"}, source,
      object);
}

}  // namespace ulpgate
