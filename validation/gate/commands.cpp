#include "validation/gate/commands.h"

#include <fmt/format.h>

#include "validation/score/encoding.h"

namespace ulpgate {
namespace {

std::string selection(const cell_key& key) {
  return fmt::format("--op {} --dtype {} --arch {} --variant {}", shell_word(key.op), shell_word(key.dtype),
                     shell_word(key.arch), shell_word(key.variant));
}

}  // namespace

std::string run_command(const cell& one, std::string_view depth) {
  if (one.record) return one.record->command + (depth == "full" ? " --depth full" : "");
  return fmt::format("ulpgate run {} --depth {}", selection(one.key), depth);
}

std::string reproduce_command(const cell& one, const std::optional<element>& found, std::string_view depth) {
  if (!found || one.record) return run_command(one, depth);
  if (one.is_series)
    return fmt::format("ulpgate explain {} --depth {} --sample {}", selection(one.key), depth, found->index);
  std::string command = "ulpgate explain " + selection(one.key);
  for (std::size_t at = 0; at < found->inputs.size(); ++at)
    command += " " + hex_of(one.input_type(at), found->inputs[at]);
  return command;
}

}  // namespace ulpgate
