#include "validation/operator/layouts/auto_sync.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "impl/arch/chips.h"
#include "validation/files/disk.h"
#include "validation/files/json.h"
#include "validation/files/names.h"
#include "validation/operator/cmake/script.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

constexpr const char* repository_configuration = "scripts/kernel/binary_config/ascendc_config.json";

bool has_file(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored);
}

// The nearest directory that starts a project. An operator that is in none stands alone.
fs::path project_root(const fs::path& directory) {
  for (fs::path folder = directory; folder.has_relative_path(); folder = folder.parent_path()) {
    const fs::path list = folder / "CMakeLists.txt";
    if (has_file(folder / repository_configuration) ||
        (has_file(list) && std::ranges::count(read_cmake_commands(list), "project", &cmake_command::name) != 0))
      return folder;
  }
  return directory;
}

// Chips of one architecture may differ in the setting. A name may be a family's or a model's.
bool is_own_chip(const signature& op, const std::string& name) {
  return find_architecture(name) == op.arch &&
         (op.config == nullptr || folded(name).starts_with(folded(op.config->chip)));
}

// What a compiler's option sets it to. The option may be inside a generator expression.
std::optional<bool> turns_on(const std::string& option) {
  constexpr std::string_view flag = "-cce-auto-sync";
  const std::size_t at = option.find(flag);
  if (at == std::string::npos) return {};
  std::string value = boost::to_lower_copy(option.substr(at + flag.size()));
  value = value.substr(0, value.find_first_of(">,\"'"));
  if (value == "=off" || value == "=false" || value == "=0") return false;
  if (value.empty() || value == "=on" || value == "=true" || value == "=1") return true;
  return {};
}

// From the weakest to the strongest. The first only keeps the build from adding the option.
enum class setting_rank : std::uint8_t { auto_sync_keyword, option_for_all, option_for_operator };

struct ranked_setting {
  setting_rank rank;
  auto_sync_setting setting;
};

enum class list_owner : std::uint8_t { project, this_operator };

// The settings in the CMake files from the project's root down to the operator's kernel.
class cmake_settings {
 public:
  cmake_settings(const signature& op, const fs::path& root, const fs::path& directory) : op_(op), root_(root) {
    // As the vendor's scripts set them for a build of every operator.
    cmake_variables given{{"BUILD_OPEN_PROJECT", {{"ON"}}},
                          {"NEED_COMPILE_OPS", {}},
                          {"CMAKE_SOURCE_DIR", {{root.string()}}},
                          {"PROJECT_SOURCE_DIR", {{root.string()}}}};
    given["ASCEND_COMPUTE_UNIT"] = {
        {.text = op.config != nullptr ? op.config->chip : "unknown", .is_certain = op.config != nullptr}};
    cmake_script script(given);
    fs::path folder = root;
    for (const fs::path& step : directory.lexically_relative(root)) {
      if (folder == directory) break;
      for (const cmake_command& command : script.commands_of(folder)) add(command, list_owner::project);
      folder /= step;
    }
    for (const fs::path& own : {directory, directory / "op_host", directory / "op_kernel"}) {
      for (const cmake_command& command : script.commands_of(own)) add(command, list_owner::this_operator);
    }
    for (const auto& [name, words] : script.variables()) {
      if (name == "CMAKE_ASC_FLAGS" || name == "CMAKE_CCE_FLAGS" || name == "CMAKE_CXX_FLAGS")
        add_options(words, setting_rank::option_for_all, true);
    }
    std::ranges::stable_sort(found_, {}, &ranked_setting::rank);
  }

  const std::vector<ranked_setting>& weakest_first() const { return found_; }

 private:
  using word_span = std::span<const cmake_word>;

  static bool is_keyword(const cmake_word& word) {
    constexpr std::string_view keywords[] = {"OP_NAME",   "COMPUTE_UNIT", "COMPUTE_UNITS",
                                             "OPTIONS",   "KERNEL_SRC",   "SIMPLIFIED_KEY",
                                             "AUTO_SYNC", "IMPL_MODE",    "TILING_DIR"};
    return std::ranges::count(keywords, word.text) != 0;
  }

  static word_span values_of(const cmake_command& command, std::string_view keyword) {
    const auto at = std::ranges::find(command.words, keyword, &cmake_word::text);
    if (at == command.words.end()) return {};
    return {at + 1, std::find_if(at + 1, command.words.end(), is_keyword)};
  }

  boost::tribool is_for_chip(const cmake_command& command) const {
    word_span chips = values_of(command, "COMPUTE_UNITS");
    if (chips.empty()) chips = values_of(command, "COMPUTE_UNIT");
    boost::tribool applies = chips.empty();
    for (const cmake_word& chip : chips) {
      const bool may_be_own = is_own_chip(op_, chip.text) || chip.text.find('{') != std::string::npos;
      applies = applies || (may_be_own && (is_known(chip) || boost::tribool(boost::indeterminate)));
    }
    return applies;
  }

  // The word that says which operator a command is for, if it has one.
  static const cmake_word* operator_in(const cmake_command& command) {
    if (const word_span named = values_of(command, "OP_NAME"); !named.empty()) return named.data();
    if (command.name == "add_ops_compile_options" && !is_keyword(command.words[0])) return command.words.data();
    if (command.name == "npu_op_kernel_options" && command.words.size() > 1) return &command.words[1];
    return nullptr;
  }

  void add(const cmake_command& command, list_owner owner) {
    boost::tribool applies = is_for_chip(command);
    setting_rank rank = setting_rank::option_for_all;
    if (command.name == "add_kernel_sources") {
      if (owner != list_owner::this_operator) return;
      rank = setting_rank::option_for_operator;
      const word_span value = values_of(command, "AUTO_SYNC");
      if (!value.empty() && boost::iequals(value[0].text, "false"))
        add_setting(setting_rank::auto_sync_keyword, {.is_on = false}, value[0], applies);
    } else if (const cmake_word* named = operator_in(command)) {
      if (named->text != "ALL") rank = setting_rank::option_for_operator;
      if (named->text.find('{') != std::string::npos) {
        applies = applies && boost::indeterminate;
      } else if (named->text != "ALL" && folded(named->text) != folded(op_.definition->cores.op)) {
        return;
      }
    } else if (owner == list_owner::project && command.name != "add_compile_options") {
      applies = applies && boost::indeterminate;  // It is for a target, which may be another operator's.
    }
    add_options(command.words, rank, applies);
  }

  void add_options(word_span words, setting_rank rank, boost::tribool applies) {
    for (const cmake_word& word : words) {
      if (const std::optional<bool> is_on = turns_on(word.text)) add_setting(rank, {.is_on = *is_on}, word, applies);
    }
  }

  void add_setting(setting_rank rank, auto_sync_setting setting, const cmake_word& word, boost::tribool applies) {
    if (!applies) return;
    setting.is_certain = word.is_certain && static_cast<bool>(applies);
    setting.source = fmt::format("{}:{}", word.file.lexically_normal().lexically_relative(root_).string(), word.line);
    found_.push_back({rank, std::move(setting)});
  }

  const signature& op_;
  const fs::path& root_;
  std::vector<ranked_setting> found_;
};

// What an entry of the configuration says for the chip.
std::optional<bool> setting_in(const json& entry, const signature& op) {
  if (!entry.contains("auto_sync")) return {};
  const json& stated = entry["auto_sync"];
  const auto checked = [&](const json& value) {
    if (!value.is_boolean())
      throw usage_error("'auto_sync' of {} must be true or false, or a map of chips to those", op.definition->cores.op);
    return value.get<bool>();
  };
  if (stated.is_object()) {
    for (const auto& [chip, value] : stated.items()) {
      if (is_own_chip(op, chip)) return checked(value);
    }
    return {};
  }
  for (const std::string& chip : entry.value("compute_units", std::vector<std::string>())) {
    if (is_own_chip(op, chip)) return checked(stated);
  }
  return {};
}

// A name may have several entries, and the last for the chip counts.
std::optional<auto_sync_setting> configured_setting(const signature& op, const fs::path& root) {
  const fs::path file = root / repository_configuration;
  if (!has_file(file)) return {};
  const std::string& name = op.definition->cores.op;
  const std::string text = read_text(file);
  std::optional<auto_sync_setting> found;
  read_json_file(file, "configuration", [&](const json& entries) {
    if (!entries.is_array()) throw usage_error("it must be a list of operators");
    std::size_t place = 0;  // The parser keeps no lines.
    for (const json& entry : entries) {
      if (text_field(entry, "name") != name) continue;
      place = text.find('"' + name + '"', place + 1);
      const auto line = std::ranges::count(std::string_view(text).substr(0, place), '\n') + 1;
      if (const std::optional<bool> is_on = setting_in(entry, op))
        found = {.is_on = *is_on, .source = fmt::format("{}:{}", repository_configuration, line)};
    }
  });
  return found;
}

auto_sync_setting setting_of_build(const signature& op, const fs::path& directory) {
  const fs::path root = project_root(directory);
  auto_sync_setting chosen = configured_setting(op, root).value_or(auto_sync_setting{.source = "the default"});
  chosen.is_certain = chosen.is_on || *directory.lexically_relative(root).begin() != "experimental";
  const cmake_settings stated(op, root, directory);
  for (const auto& [rank, setting] : stated.weakest_first()) {
    if (setting.is_certain || (chosen.is_on && !setting.is_on)) {
      chosen = setting;
    } else if (chosen.is_on != setting.is_on) {
      chosen.is_certain = false;
    }
  }
  return chosen;
}

}  // namespace

auto_sync_setting auto_sync_of(const signature& op, const operator_options& options) {
  if (options.auto_sync) return {.is_on = *options.auto_sync, .source = "--auto-sync"};
  try {
    return setting_of_build(op, fs::canonical(options.directory));
  } catch (const usage_error& error) {
    throw usage_error("{}\nIt may say whether automatic synchronisation is on. Mend it, or give --auto-sync on or off.",
                      std::string_view(error.what()));
  }
}

}  // namespace ulpgate
