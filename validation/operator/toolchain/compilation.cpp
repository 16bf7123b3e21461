#include "validation/operator/toolchain/compilation.h"

#include <algorithm>
#include <optional>

#include "validation/files/disk.h"
#include "validation/operator/toolchain/launch_syntax.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

// The preprocessor finds the headers, expands the macros and marks the lines. GCC keeps its precompiled header so.
// Nothing if the source has no launch.
std::optional<program_output> compile_rewritten(const command_words& command, const fs::path& source,
                                                const fs::path& product) {
  const fs::path expanded = product.string() + ".ii";
  prepare_directory(fs::absolute(expanded).parent_path());
  std::optional<program_output> output;
  if (run_program(command + command_words{"-E", "-fpch-preprocess", source, "-o", expanded}).succeeded) {
    const std::string code = read_text(expanded);
    if (const std::string rewritten = with_launches_as_calls(code); rewritten != code) {
      replace_files({{expanded, rewritten}});
      output = run_program(command + command_words{"-x", "c++-cpp-output", expanded, "-o", product});
    }
  }
  fs::remove(expanded);
  return output;
}

}  // namespace

program_output compile(const command_words& command, const fs::path& source, const fs::path& product) {
  const auto as_it_is = [&] { return run_program(command + command_words{source, "-o", product}); };
  if (std::ranges::count(command, "-E") != 0) return as_it_is();
  if (read_text(source).find("<<<") != std::string::npos) {
    const std::optional<program_output> output = compile_rewritten(command, source, product);
    return output ? *output : as_it_is();
  }
  // Most sources have no launch, and take one step. One in a header shows as an error.
  const program_output output = as_it_is();
  return output.succeeded ? output : compile_rewritten(command, source, product).value_or(output);
}

}  // namespace ulpgate
