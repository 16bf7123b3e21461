// exec and compile.
#include <fmt/format.h>

#include "validation/cli/commands.h"
#include "validation/operator/exec/building.h"
#include "validation/operator/exec/running.h"

namespace ulpgate::cli {
namespace {

program_target target_of(const arguments& given) {
  return {.arch = given.program_arch, .auto_sync = given.kernel.auto_sync.value_or(true)};
}

}  // namespace

exit_status exec(const arguments& given) {
  operator_options options = given.kernel;
  options.directory = std::filesystem::absolute(given.sources[0]).parent_path();
  const compiler tools(options);
  const std::filesystem::path module = build_program(tools, given.sources, target_of(given), options.debug);
  const command_words words =
      command_words{given.sources[0]} + command_words(given.passed_on.begin(), given.passed_on.end());
  if (options.debug) become_program(module, words);
  return static_cast<exit_status>(run_main(module, words, tools.owners(), options.timeout));
}

exit_status compile(const arguments& given) {
  const program_output output =
      compile_for_program(command_words(given.passed_on.begin(), given.passed_on.end()), target_of(given));
  fmt::print(stderr, "{}", output.text);
  return output.succeeded ? success : bad_usage;
}

}  // namespace ulpgate::cli
