#include "validation/operator/layouts/host_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <regex>
#include <set>

#include "validation/files/disk.h"
#include "validation/files/names.h"
#include "validation/operator/layouts/described_code.h"
#include "validation/sweep/host.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

bool is_source(const fs::directory_entry& entry) {
  const fs::path extension = entry.path().extension();
  return entry.is_regular_file() && !entry.path().filename().string().starts_with('.') &&
         (extension == ".cpp" || extension == ".cc" || extension == ".cxx");
}

std::vector<fs::path> sources_directly_in(const fs::path& folder) {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_source(entry)) found.push_back(fs::absolute(entry));
  }
  std::ranges::sort(found);
  return found;
}

std::vector<fs::path> sources_for(const fs::path& folder, const architecture* arch) {
  std::vector<fs::path> found = sources_directly_in(folder);
  if (arch == nullptr) return found;
  std::vector<std::string> own{fmt::format("arch{}", arch->id / 100)};
  if (arch->id == 2201) own.emplace_back("arch32");
  if (arch->is_regbase) own.emplace_back("arch35");
  const auto present =
      std::ranges::find_if(own, [&](const std::string& name) { return fs::is_directory(folder / name); });
  if (present != own.end()) std::ranges::copy(sources_directly_in(folder / *present), std::back_inserter(found));
  return found;
}

std::string without_comments(const std::string& text) {
  std::string code;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view opening = std::string_view(text).substr(at, 2);
    if (opening == "//" || opening == "/*") {
      at = text.find(opening == "//" ? "\n" : "*/", at + 2);
    } else {
      code += text[at++];
    }
  }
  return code;
}

// Told from a source's contents, since its name can mislead: in_infer_v2_def.cpp is a definition.
enum class source_role : std::uint8_t { needed, inference, aclnn };

source_role role_of(const fs::path& source) {
  const std::string code = without_comments(read_text(source));
  const auto mentions = [&](std::initializer_list<const char*> words) {
    return std::ranges::any_of(words, [&](const char* word) { return code.find(word) != std::string::npos; });
  };
  if (mentions({"OP_ADD", "OpDef", "IMPL_OP_OPTILING", "TilingContext", "TilingParse", "TILING_DATA", ".Tiling("}))
    return source_role::needed;
  if (mentions({"InferShapeContext", "InferDataTypeContext", "IMPL_OP_INFERSHAPE", "INFER_FUNC_REG"}))
    return source_role::inference;
  return source.filename().string().starts_with("aclnn_") || mentions({"opdev/"}) ? source_role::aclnn
                                                                                  : source_role::needed;
}

// The folder's sources that are not built. Those of other architectures need no mention.
std::set<std::string> sources_not_among(const std::vector<fs::path>& built, const fs::path& folder) {
  static const std::regex of_an_architecture(R"((.*/)?arch\d+)");
  std::set<std::string> others;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    const fs::path name = entry.path().lexically_relative(folder);
    if (is_source(entry) && std::ranges::count(built, fs::absolute(entry)) == 0 &&
        !std::regex_match(name.parent_path().string(), of_an_architecture))
      others.insert(name);
  }
  return others;
}

std::vector<fs::path> sources_to_build(const fs::path& folder, const architecture* arch,
                                       std::vector<std::string>& notes) {
  std::vector<fs::path> sources = sources_in(folder, arch);
  std::erase_if(sources, [](const fs::path& source) { return role_of(source) == source_role::aclnn; });
  if (const std::set<std::string> others = sources_not_among(sources, folder); !others.empty())
    notes.push_back(fmt::format("op_host/ is built without its aclnn interface and its subfolders, which leaves out {}",
                                fmt::join(others, ", ")));
  return sources;
}

struct built_source {
  std::optional<fs::path> object;
  std::string note;  // Why it has none.
};

built_source build_source(const compiler& tools, const command_words& flags, const fs::path& source,
                          const std::string& name) {
  try {
    return {.object = tools.build(flags + command_words{"-c"}, source, ".o")};
  } catch (const unsupported_error& error) {
    // A kernel can run without its shape function, which often needs more of the framework than the rest does.
    if (role_of(source) != source_role::inference) throw unsupported_error(fmt::format("{}: {}", name, error.what()));
    return {.note =
                fmt::format("{} was left out, so an output has the first input's shape unless --shape gives it one: {}",
                            name, boost::replace_all_copy(std::string(error.what()), "\n  ", "; "))};
  } catch (const usage_error& error) {
    throw usage_error("{}: {}", name, std::string_view(error.what()));
  }
}

}  // namespace

std::string snake_case(const std::string& name) {
  static const std::regex boundary("([a-z0-9](?=[A-Z])|[A-Z](?=[A-Z][a-z]))");
  return boost::to_lower_copy(std::regex_replace(name, boundary, "$1_"));
}

std::vector<fs::path> operator_folders_in(const fs::path& folder) {
  static const std::regex shared(R"(arch\d+|op_api|tests?)");
  const bool has_own_sources = !sources_directly_in(folder).empty();
  const std::string own_name = folded(fs::canonical(folder).parent_path().filename().string());
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (entry.is_directory() && (has_own_sources ? folded(name) == own_name : !std::regex_match(name, shared)))
      found.push_back(entry);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<fs::path> sources_in(const fs::path& folder, const architecture* arch) {
  std::vector<fs::path> found = sources_for(folder, arch);
  for (const fs::path& nested : operator_folders_in(folder))
    std::ranges::move(sources_for(nested, arch), std::back_inserter(found));
  return found;
}

const host_code& load_host_code(const compiler& tools, const operator_options& options, const architecture* arch) {
  const fs::path folder = options.directory / "op_host";
  host_code blank;
  const std::vector<fs::path> sources = options.bare
                                            ? std::vector{tools.source_with(host_source_for(*options.bare, options))}
                                            : sources_to_build(folder, arch, blank.notes);
  const std::string origin = options.bare ? options.bare->described_in.string() : "op_host/";
  std::vector<built_source> built(sources.size());
  const command_words flags = tools.prelude({"-O0", options.debug ? "-g" : "-g1"}, "prelude/host.h");
  parallel_for(sources.size(), options.threads, [&](std::size_t at, unsigned) {
    built[at] =
        build_source(tools, flags, sources[at], options.bare ? origin : origin + sources[at].filename().string());
  });
  command_words objects;
  for (const auto& [object, note] : built) object ? objects.push_back(*object) : blank.notes.push_back(note);
  if (sources.empty()) throw usage_error("{} has no .cpp file{}", folder.string(), blank.left_out());

  static std::map<fs::path, host_code> loaded;
  try {
    const fs::path module = tools.build_module(objects, tools.source_with(""));
    if (!loaded.contains(module)) {
      compiler::load(module, "the definition or a static constructor in op_host/");
      loaded[module] = {take_registrations(), blank.notes};
    }
    return loaded[module];
  } catch (const usage_error& error) {
    throw usage_error("{}: {}{}", origin, std::string_view(error.what()), blank.left_out());
  }
}

std::string host_code::left_out() const { return notes.empty() ? "" : fmt::format("\n{}", fmt::join(notes, "\n")); }

}  // namespace ulpgate
