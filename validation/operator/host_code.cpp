#include "validation/operator/host_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cstdarg>
#include <regex>
#include <utility>

#include "framework/host.h"
#include "validation/files/disk.h"
#include "validation/sweep/host.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

host_code* loading = nullptr;  // A module's static objects register with this.
thread_local std::string host_errors;

std::vector<fs::path> sources_directly_in(const fs::path& folder) {
  std::vector<fs::path> found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path extension = entry.path().extension();
    const bool hidden = entry.path().filename().string().starts_with('.');
    if (entry.is_regular_file() && !hidden && (extension == ".cpp" || extension == ".cc"))
      found.push_back(fs::absolute(entry));
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

host_functions& registered_functions(const char* op) { return loading->functions[op]; }

bool register_definition(const ops::OpDef& definition) {
  loading->definitions.push_back(definition);
  return true;
}

bool register_tiling_class(const char* op, const char* name, const std::string& kernel_declaration) {
  loading->tiling_classes[op] = {name, kernel_declaration};
  return true;
}

fe::PlatFormInfos& tiling_platform() {
  thread_local fe::PlatFormInfos platform;
  return platform;
}

void log_host_error(const char* format, ...) {
  char text[512];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  if (host_errors.empty()) host_errors = text;  // The first is the cause.
}

std::string take_host_errors() { return std::exchange(host_errors, ""); }

std::string snake_case(const std::string& name) {
  static const std::regex boundary("([a-z0-9](?=[A-Z])|[A-Z](?=[A-Z][a-z]))");
  return boost::to_lower_copy(std::regex_replace(name, boundary, "$1_"));
}

std::vector<fs::path> sources_in(const fs::path& folder, const architecture* arch) {
  std::vector<fs::path> found = sources_directly_in(folder);
  if (arch == nullptr) return found;
  std::vector<std::string> own{fmt::format("arch{}", arch->id / 100)};
  if (arch->id == 2201) own.emplace_back("arch32");
  if (arch->register_based) own.emplace_back("arch35");
  const auto present =
      std::ranges::find_if(own, [&](const std::string& name) { return fs::is_directory(folder / name); });
  if (present != own.end()) std::ranges::copy(sources_directly_in(folder / *present), std::back_inserter(found));
  return found;
}

const host_code& load_host_code(const compiler& tools, const operator_options& options, const architecture* arch) {
  std::vector<fs::path> sources = sources_in(options.directory / "op_host", arch);
  // These are the operator's aclnn interface.
  std::erase_if(sources, [](const fs::path& source) {
    return source.filename().string().starts_with("aclnn_") || boost::contains(read_text(source), "opdev/");
  });
  if (sources.empty()) throw usage_error("{} has no .cpp file", (options.directory / "op_host").string());

  const compiler::words flags = tools.prelude({"-O0", options.debug ? "-g" : "-g1"}, "framework/host.h");
  std::vector<std::string> objects(sources.size());
  std::vector<std::string> notes(sources.size());
  parallel_for(sources.size(), options.threads, [&](std::size_t at, unsigned) {
    const std::string name = sources[at].filename().string();
    const auto fail = [&]<class Error>(const Error& error) {
      // A kernel can run without its shape function, which often needs more of the framework than the rest does.
      if (!boost::icontains(name, "infer")) throw error;
      notes[at] = fmt::format(
          "op_host/{} does not build here and was left out, so an output has the first input's shape unless --shape "
          "gives it one",
          name);
    };
    try {
      objects[at] = tools.build(flags + compiler::words{"-c"}, sources[at], ".o");
    } catch (const unsupported_error& error) {
      fail(unsupported_error(fmt::format("op_host/{}: {}", name, error.what())));
    } catch (const usage_error& error) {
      fail(usage_error("op_host/{}: {}", name, std::string_view(error.what())));
    }
  });
  std::erase(objects, "");
  std::erase(notes, "");

  static std::map<fs::path, host_code> loaded;
  const fs::path module = tools.build(compiler::words{"-shared"} + objects, tools.source_with(""), ".so");
  const auto [entry, is_new] = loaded.try_emplace(module);
  if (is_new) {
    loading = &entry->second;
    loading->notes = notes;
    compiler::load(module);
  }
  return entry->second;
}

}  // namespace ulpgate
