#include "impl/core/call_site.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace ulpgate {
namespace {

struct source_line {
  std::string file;
  int line;
};

source_line line_of(const void* address) {
  Dl_info symbol;
  link_map* module = nullptr;
  if (dladdr1(address, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return {"unknown code", 1};
  // The return address may belong to the line after the call.
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - module->l_addr - 1;
  // The shell gets a descriptor, and not a name that it would have to be quoted for.
  using stream = std::unique_ptr<FILE, int (*)(FILE*)>;
  const stream code(std::fopen(*module->l_name == '\0' ? "/proc/self/exe" : module->l_name, "re"), std::fclose);
  const std::string command =
      fmt::format("addr2line --exe /proc/{}/fd/{} {:#x} 2>/dev/null", getpid(), code ? fileno(code.get()) : -1, offset);
  const stream answer(popen(command.c_str(), "r"), pclose);
  char file[4096];
  int line = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): addr2line prints an int.
  if (answer && std::fscanf(answer.get(), "%4095[^:]:%d", file, &line) == 2 && line > 0) return {file, line};
  return {fmt::format("{} (built without -g), byte", symbol.dli_fname), static_cast<int>(offset)};
}

}  // namespace

call_site located(const call_site& site) {
  if (site.line != 0) return site;
  static std::mutex mutex;
  static std::map<const void*, source_line> known;
  const std::scoped_lock lock(mutex);
  auto found = known.find(site.file);
  if (found == known.end()) found = known.emplace(site.file, line_of(site.file)).first;
  return {found->second.file.c_str(), found->second.line};
}

}  // namespace ulpgate
