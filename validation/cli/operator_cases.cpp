#include "validation/cli/operator_cases.h"

#include <fmt/format.h>

#include <algorithm>

#include "validation/common/spelling.h"

namespace ulpgate::cli {
namespace {

std::vector<std::string> words_for(const operator_case& own, std::vector<setting> typed) {
  // Files of inputs are one launch, to which the file's choice of inputs and its baseline do not apply.
  if (std::ranges::count(typed, "input", &setting::option) != 0)
    typed.insert(typed.end(), {{"shape"}, {"range"}, {"ranks"}, {"baseline"}});
  std::vector<std::string> words;
  for (const setting& each : not_overridden(own.settings, typed))
    words.push_back(fmt::format("--{}={}", each.option, each.value));
  return words;
}

}  // namespace

std::vector<arguments> operator_cases_of(const typed_kernel_command& typed,
                                         const std::function<arguments(const std::vector<std::string>& words)>& parse) {
  std::vector<arguments> all;
  std::vector<std::string> known;
  for (const std::filesystem::path directory : typed.directories) {
    const std::vector<operator_case> cases = read_cases(directory, typed.options);
    std::vector<std::string> names;
    for (const operator_case& own : cases) {
      if (!own.name.empty()) known.push_back(names.emplace_back(own.name));
    }
    for (const operator_case& own : cases) {
      if (!typed.cases.empty() && std::ranges::count(typed.cases, own.name) == 0) continue;
      try {
        all.push_back(parse(words_for(own, typed.settings)));
      } catch (const std::exception& error) {
        throw usage_error("{}: {}", (directory / settings_name).string(), std::string_view(error.what()));
      }
      operator_options& options = all.back().kernel;
      options.directory = directory;
      options.case_name = own.name;
      options.all_cases = names;
      options.bare = own.bare;
    }
  }
  for (const std::string& name : typed.cases) {
    if (std::ranges::count(known, name) == 0)
      throw usage_error("--case {}: no {} has that case{}", name, settings_name,
                        known.empty() ? "" : "; " + suggestion_for(name, known));
  }
  return all;
}

}  // namespace ulpgate::cli
