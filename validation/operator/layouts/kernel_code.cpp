#include "validation/operator/layouts/kernel_code.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <iomanip>
#include <sstream>

#include "validation/files/disk.h"
#include "validation/files/names.h"
#include "validation/operator/layouts/described_code.h"
#include "validation/operator/layouts/entry_point.h"
#include "validation/operator/toolchain/device_flags.h"
#include "validation/usage_error.h"

namespace ulpgate {
namespace fs = std::filesystem;
namespace {

// The source that the definition names, or that has the operator's name, or else the only one with a kernel.
fs::path entry_file(const signature& op, const fs::path& folder) {
  std::vector<fs::path> sources = sources_in(folder, op.arch);
  std::ranges::reverse(sources);  // The architecture's own come first.
  const std::string named = op.config != nullptr ? op.config->file : "";
  for (const std::string& stem : {named, op.key.op + (op.arch->is_regbase ? "_apt" : ""), op.key.op}) {
    auto found = std::ranges::find(sources, stem, [](const fs::path& source) { return source.stem().string(); });
    if (found == sources.end())
      found = std::ranges::find(sources, folded(stem),
                                [](const fs::path& source) { return folded(source.stem().string()); });
    if (found != sources.end()) return *found;
  }
  std::erase_if(sources, [](const fs::path& source) { return !boost::contains(read_text(source), "__global__"); });
  if (sources.size() != 1)
    throw usage_error("{} has no {}.cpp, and {} other sources with a __global__ function", folder.string(), op.key.op,
                      sources.size());
  return sources[0];
}

std::string quoted(const fs::path& file) { return (std::ostringstream() << std::quoted(file.string())).str(); }

std::string inclusion_of(const fs::path& file, std::string text) {
  if (text == read_text(file)) return fmt::format("#include \"{}\"\n", file.string());
  boost::erase_first(text, "\xef\xbb\xbf");
  return fmt::format("#line 1 {}\n{}\n", quoted(file), text);
}

void check_parameters(const entry_point& entry, const ops::OpDef& definition) {
  const std::size_t tensors = definition.inputs.size() + definition.outputs.size();
  if (entry.parameter_count() == tensors + 2) return;
  throw usage_error("{} takes {} arguments, but the definition's {} tensors, the workspace and the tiling data make {}",
                    entry.name, entry.parameter_count(), tensors, tensors + 2);
}

void check_parameters(const entry_point& entry, const bare_kernel& kernel) {
  const std::string file = kernel.described_in.string();
  if (entry.name != entry_name_of(kernel))
    throw usage_error("{}: {} has no __global__ function {}; it has {}", file, kernel.source.filename().string(),
                      entry_name_of(kernel), entry.name);
  if (!entry.template_parameters.empty() && !boost::contains(kernel.entry, "<"))
    throw usage_error("{}: {} is a template, so the entry needs arguments for <{}>", file, entry.name,
                      entry.template_parameters);
  if (entry.parameter_count() != kernel.arguments.size())
    throw usage_error("{}: it lists {} arguments, and {} takes {}: {}", file, kernel.arguments.size(), entry.name,
                      entry.parameter_count(), entry.parameters);
}

}  // namespace

command_words kernel_code::prepare(const compiler& tools, const architecture& arch, const operator_options& options) {
  // A kernel's function is not the C library's, whatever its name.
  return tools.prelude(
      macros_of(arch) + command_words{"-DULPGATE_REFUSES_WHEN_CALLED", "-fno-builtin"} +
          (options.debug ? command_words{"-O0", "-g", "-DULPGATE_PRINTS"} : command_words{"-O1", "-g1"}),
      "framework/kernel_entry.h");
}

kernel_code::kernel_code(const compiler& tools, const signature& op, const operator_options& options)
    : tools_(tools),
      op_(op),
      flags_(prepare(tools, *op.arch, options)),
      file_(options.bare ? options.bare->source : entry_file(op, options.directory / "op_kernel")),
      text_(read_text(file_)) {
  const command_words beside{"-iquote", file_.parent_path()};
  flags_ = flags_ + beside;
  const command_words scanning{"-E", "-P", fmt::format("-D__global__={}", entry_marker), "-include",
                               "framework/kernel_entry.h"};
  const std::string preprocessed =
      read_text(tools.build(macros_of(*op.arch) + beside + scanning, tools.source_with(source_for(0)), ".ii"));
  std::optional<entry_point> entry =
      entry_in(preprocessed, options.bare                                        ? entry_name_of(*options.bare)
                             : op.config != nullptr && !op.config->entry.empty() ? op.config->entry
                                                                                 : op.key.op);
  if (!entry) throw usage_error("{} has no __global__ function", file_.string());
  options.bare ? check_parameters(*entry, *options.bare) : check_parameters(*entry, *op.definition);
  const std::string own_name = entry->name;
  rename_if_taken(*entry, text_);
  call_ = options.bare
              ? call_of_described(*options.bare, boost::replace_first_copy(options.bare->entry, own_name, entry->name))
              : call_of_entry(*entry);
}

std::string kernel_code::source_for(std::uint64_t key) const {
  std::string text = fmt::format("#define TILING_KEY_VAR {}UL\n", key);
  std::set<std::string> defined;  // An output may have an input's name.
  for (const auto* list : {&op_.inputs, &op_.outputs}) {
    for (const parameter& each : *list) {
      const std::string name = boost::to_upper_copy(each.definition->name);
      if (!defined.insert(name).second) continue;
      text += fmt::format("#define DTYPE_{0} {1}\n#define ORIG_DTYPE_{0} {2}\n#define FORMAT_{0} {3}\n", name,
                          kernel_type_of(each.declared), +each.declared, +each.format);
    }
  }
  const auto& classes = op_.host->tiling_classes;
  for (const auto& entry : classes) text += entry.second.kernel_declaration;
  const std::string& op = op_.definition->cores.op;
  const std::string of_key = fmt::format("{}_{}", op, key);
  if (const auto found = classes.find(classes.contains(of_key) ? of_key : op); found != classes.end())
    text += fmt::format("using ulpgate_tiling_data = {};\n", found->second.name);
  return text + inclusion_of(file_, text_) + call_;
}

kernel_entry kernel_code::entry_for(std::uint64_t key) {
  const std::scoped_lock lock(mutex_);
  if (!entries_.contains(key)) {
    try {
      void* module =
          compiler::load(tools_.build_module(flags_ + without_host_math(), tools_.source_with(source_for(key))),
                         "a static constructor of the kernel");
      entries_[key] = reinterpret_cast<kernel_entry>(dlsym(module, "ulpgate_enter"));
    } catch (const usage_error& error) {
      throw usage_error("with tiling key {}, {}", key, std::string_view(error.what()));
    }
  }
  return entries_[key];
}

std::string kernel_code::unavailable_calls(std::uint64_t key) const {
  try {
    tools_.build(macros_of(*op_.arch) +
                     command_words{"-iquote", file_.parent_path(), "-include", "framework/kernel_entry.h", "-c"},
                 tools_.source_with(source_for(key)), ".o");
  } catch (const unsupported_error& error) {
    return error.what();
  }
  return "";
}

std::set<std::uint64_t> kernel_code::keys_used() const {
  std::set<std::uint64_t> keys;
  for (const auto& entry : entries_) keys.insert(entry.first);
  return keys;
}

}  // namespace ulpgate
